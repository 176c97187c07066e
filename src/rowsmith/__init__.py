"""Rowsmith compiles document tables into records that the document's own arithmetic proves."""

__version__ = "0.1.0"
