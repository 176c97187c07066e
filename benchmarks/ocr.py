"""CPU seconds and accuracy of OCR, beside Tesseract if it is installed.

    python -m benchmarks.ocr FOLDER [--pages 1]

The PDFs below FOLDER are turned into noisy, skewed scans, and their own text is the truth.
A word counts as read when it comes back exactly, with the spaces around it.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pymupdf

from benchmarks.rasterise import DPI, as_jpeg, scan_page
from rowsmith.document.ocr.engine import read_picture
from rowsmith.document.ocr.pictures import decode

KINDS = {
    "amounts": re.compile(r"\D{0,3}\d[\d,.']*[.,]\d\d\D{0,2}"),
    "dates": re.compile(r"\d{1,4}([/-]\w{1,3}){1,2}\d?"),
    "words": re.compile(r".*\w.*"),
}
THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
# A page with fewer figures than this holds no table.
MIN_FIGURES = 10

Seen = list[tuple[str, float]]


def is_figure(text: str) -> bool:
    return bool(KINDS["amounts"].fullmatch(text) or KINDS["dates"].fullmatch(text))


def samples(folder: Path, pages: int) -> Iterator[tuple[list[str], bytes]]:
    """The words and the scan of each PDF's first pages that hold figures and no large picture."""
    for path in sorted(folder.rglob("*.pdf")):
        with pymupdf.open(path) as pdf:
            left = 0 if pdf.needs_pass else pages
            for page in pdf if left else ():
                words = [word[4] for word in page.get_text("words")]
                pictured = sum(pymupdf.Rect(image["bbox"]).get_area() for image in page.get_image_info())
                if sum(map(is_figure, words)) >= MIN_FIGURES and pictured < page.rect.get_area() / 2:
                    yield words, as_jpeg(scan_page(page))
                    left -= 1
                if not left:
                    break


def rowsmith(scan: bytes) -> Seen:
    page = read_picture(decode("scan.jpg", scan, 1), 1)
    return [(word.text, word.confidence) for line in page.lines for word in line.words]


def tesseract(scan: bytes) -> Seen:
    command = ["tesseract", "stdin", "stdout", "--dpi", str(DPI), "--psm", "6"]
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(command, input=scan, capture_output=True, check=True, env=one_thread)
    return [(text, 1.0) for text in done.stdout.decode("utf-8").split()]


def cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def share_read(truths: list[list[str]], readings: list[Seen], kind: re.Pattern[str]) -> str:
    read = printed = 0
    for truth, seen in zip(truths, readings, strict=True):
        wanted = Counter(filter(kind.fullmatch, truth))
        read += (wanted & Counter(text for text, _ in seen)).total()
        printed += wanted.total()
    return f"{read}/{printed} ({read / max(printed, 1):.1%})"


def print_doubts(truths: list[list[str]], readings: list[Seen]) -> None:
    """How well confidence parts the figures that the page prints from those that it does not."""
    right: list[float] = []
    wrong: list[float] = []
    for truth, seen in zip(truths, readings, strict=True):
        printed = "".join(truth)
        for text, confidence in seen:
            if is_figure(text):
                (right if text in printed else wrong).append(confidence)
    for threshold in THRESHOLDS:
        caught, doubted = (sum(value < threshold for value in group) for group in (wrong, right))
        print(f"  under {threshold}: {caught}/{len(wrong)} wrong figures, {doubted}/{len(right)} right ones")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=1, help="pages to take from each PDF")
    pairs = list(samples(**vars(parser.parse_args())))
    if not pairs:
        parser.error("no PDF in that folder has a page of figures as text")
    truths = [truth for truth, _ in pairs]
    print(f"{len(pairs)} pages, with a median of {statistics.median(map(len, truths)):.0f} words")
    for engine in (rowsmith, tesseract) if shutil.which("tesseract") else (rowsmith,):
        readings, seconds = [], []
        for _, scan in pairs:
            start = cpu_seconds()
            readings.append(engine(scan))
            seconds.append(cpu_seconds() - start)
        shares = ", ".join(f"{name} {share_read(truths, readings, kind)}" for name, kind in KINDS.items())
        print(f"{engine.__name__}: median {statistics.median(seconds):.1f} CPU s a page, {shares}")
        if engine is rowsmith:
            print_doubts(truths, readings)


if __name__ == "__main__":
    main()
