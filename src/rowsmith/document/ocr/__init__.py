"""Scans and photos become pages of words. Nothing heavy is imported until a page must be read."""

from rowsmith.document.ocr.reader import read_image, read_pdf_page, reread
from rowsmith.document.ocr.triage import needs_ocr

__all__ = ["needs_ocr", "read_image", "read_pdf_page", "reread"]
