"""The first pass: a PDF, scan, sheet or text file becomes pages of lines of words with boxes."""

from rowsmith.document.formats import SUFFIXES
from rowsmith.document.limits import check_size
from rowsmith.document.reader import read_document, scan_pages

__all__ = ["SUFFIXES", "check_size", "read_document", "scan_pages"]
