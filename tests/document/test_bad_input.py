import io
import random
import re
import zipfile

import pytest

from rowsmith.core.errors import DocumentError
from rowsmith.document import check_size, limits, read_document
from rowsmith.document.sheet import archive


def zipped(part):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as file:
        file.writestr(part, "<a/>")
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", b"", "empty"),
        ("a.csv", b"\xef\xbb\xbf\r\n", "empty"),
        ("a.pdf", b"<html>Please sign in</html>", "unsupported"),
        ("a.pdf", b"%PDF-1.7\n", "corrupt"),
        ("a.docx", zipped("word/document.xml"), "unsupported"),
        ("a.bin", b"\x01\x02", "unsupported"),
        ("a.xls", b'<?xml version="1.0"?><Workbook/>', "unsupported"),
        ("a.xls", b"<table><tr><td>1</td>", "corrupt"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "corrupt"),
        ("a.csv", b"a,b\n1,\x00\x01\x02\n3,4\n", "corrupt"),
        ("a.csv", b'a,b\n1,"2,0', "corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_file_gets_one_line_with_its_cause(refusal, name, data, cause):
    assert refusal(name, data) == cause


def test_content_outranks_the_name(pdf, xlsx):
    assert read_document("a.csv", pdf.file.tobytes()).pages[0].source == "text"
    assert read_document("a.pdf", xlsx([[1]])).pages[0].source == "sheet"


def test_size_is_refused_without_the_file():
    check_size("a.pdf", limits.MAX_BYTES)
    with pytest.raises(DocumentError, match="500 MB"):
        check_size("a.pdf", limits.MAX_BYTES + 1)


def test_each_limit_refuses(pdf, xlsx, refusal, monkeypatch):
    pdf.add_page()
    monkeypatch.setattr(limits, "MAX_PAGES", 1)
    monkeypatch.setattr(limits, "MAX_CELLS", 3)
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1000)
    assert refusal("a.pdf", pdf.file.tobytes()) == "too-large"
    assert refusal("a.csv", b"a,b\n1,2\n") == "too-large"
    assert refusal("a.xlsx", xlsx([[1]])) == "too-large"


def test_file_cut_short_never_passes(pdf, xlsx, refusal):
    pdf.add_page()
    for name, data in [("a.pdf", pdf.file.tobytes()), ("a.xlsx", xlsx([[1, 2]]))]:
        for length in range(10, len(data) - 30, len(data) // 40):
            assert refusal(name, data[:length]) == "corrupt"


def test_wrong_offsets_and_trailing_bytes_lose_nothing(pdf):
    data = re.sub(rb"startxref\n\d+", b"startxref\n7", pdf.file.tobytes()) + b"\0\0<html>"
    assert tuple(line.text for line in read_document("a.pdf", data).pages[0].lines) == pdf.LINES


def test_page_that_lost_part_of_its_content_is_refused(pdf, refusal):
    lost = pdf.page.get_contents()[-1]
    data = pdf.file.tobytes().replace(b"\n%d 0 obj" % lost, b"\n%d 0 xxx" % lost)
    assert refusal("a.pdf", data) == "corrupt"


def test_corrupted_files_are_read_or_refused_in_silence(pdf, xlsx, capfd):
    files = {
        "a.pdf": pdf.file.tobytes(),
        "a.xlsx": xlsx([["a", 1.5]]),
        "a.csv": b'a;b\n"x";1,5\n' * 5,
        "a.txt": b"a   b\nx   1.5\n" * 5,
        "a.xls": b"<!DOCTYPE html><table><tr><td colspan=2>1</td></tr></table>",
    }
    chance = random.Random(1)
    refused = 0
    for name, whole in files.items():
        for _ in range(60):
            data = bytearray(whole)
            for _ in range(chance.choice([1, 3, 10])):
                data[chance.randrange(len(data))] = chance.randrange(256)
            try:
                assert read_document(name, bytes(data)).pages
            except DocumentError:
                refused += 1
    assert refused
    assert capfd.readouterr() == ("", "")
