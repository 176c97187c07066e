"""Rowsmith compiles document tables into records that the document's own arithmetic proves."""
