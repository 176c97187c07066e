"""Text that must stay text when a spreadsheet opens a CSV file."""

import re

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# A signed figure or a dash holds nothing that a spreadsheet could run.
_HARMLESS = re.compile(r"[+-]? ?[$£€₹¥]?\d[\d.,]*%?|-+")


def csv_text(text: str) -> str:
    """The text, behind an apostrophe if it would be taken for a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text
