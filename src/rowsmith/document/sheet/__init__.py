"""Workbooks and delimited text, as pages whose words are cells."""
