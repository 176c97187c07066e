"""CSV, TSV and their kin as rows of cell texts."""

import csv
import io
import re

DELIMITERS = ",;\t|"
# The dialect is judged on this many characters from each end: enough rows to outvote a title block.
_SAMPLE = 4000
# Excel's way for a file to name its own delimiter.
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


def delimiter_of(text: str) -> str | None:
    if declared := _DECLARED.match(text):
        return declared[1]
    from clevercsv import Detector

    if len(text) > 2 * _SAMPLE:
        text = text[:_SAMPLE].rpartition("\n")[0] + "\n" + text[-_SAMPLE:].partition("\n")[2]
    dialect = Detector().detect(text, delimiters=list(DELIMITERS)) if text.strip() else None
    return (dialect.delimiter or None) if dialect else None


def split_delimited(text: str, delimiter: str | None = None) -> list[list[str]]:
    """The rows as a spreadsheet would number them. They may differ in length."""
    delimiter = delimiter or delimiter_of(text) or ","
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    try:
        return list(
            csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
        )
    except csv.Error:
        # A stray quote would swallow the rows after it, so no cell may then pass the end of its line.
        lines = io.StringIO(text, newline=None)
        return [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) for line in lines]
