"""Copy a folder of labelled PDFs as noisy, skewed scans.

    python -m benchmarks.rasterise SOURCE TARGET

SOURCE holds a folder for each document, with source.json beside it. Labels are copied as they are.
"""

import argparse
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pymupdf
from PIL import Image

DPI = 150
SKEW_DEGREES = 2.0
# The standard deviation of the noise, in grey levels of 255.
NOISE = 10.0
JPEG_QUALITY = 75


def scan_page(
    page: pymupdf.Page, dpi: int = DPI, skew: float = SKEW_DEGREES, noise: float = NOISE
) -> Image.Image:
    """The page as a cheap scanner sees it, turned anticlockwise by `skew` degrees."""
    image = page.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY).pil_image()
    pixels = np.asarray(image.rotate(skew, Image.Resampling.BICUBIC, expand=True, fillcolor=255))
    grain = np.random.default_rng(page.number).normal(0, noise, pixels.shape)
    return Image.fromarray(np.clip(pixels * 0.9 + 15 + grain, 0, 255).astype(np.uint8))


def as_jpeg(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=JPEG_QUALITY)
    return buffer.getvalue()


def scan_pdf(
    pdf: pymupdf.Document, dpi: int = DPI, skew: float = SKEW_DEGREES, noise: float = NOISE
) -> bytes:
    """An image-only copy, whose pages lean left and right by turns."""
    with pymupdf.open() as copy:
        for page in pdf.pages():
            image = scan_page(page, dpi, skew * (-1) ** page.number, noise)
            sheet = copy.new_page(width=image.width * 72 / dpi, height=image.height * 72 / dpi)
            sheet.insert_image(sheet.rect, stream=as_jpeg(image))
        return bytes(copy.tobytes(no_new_id=True))


def copy_as_scans(source: Path, target: Path, max_pages: int, dpi: int, skew: float, noise: float) -> None:
    for label in sorted(source.glob("*/source.json")):
        about = json.loads(label.read_text(encoding="utf-8"))
        path = label.parent / about["document"]
        if path.suffix != ".pdf" or about["kind"] == "scan":
            continue
        with pymupdf.open(path) as pdf:
            if pdf.needs_pass or len(pdf) > max_pages:
                continue
            folder = target / label.parent.name
            shutil.copytree(label.parent, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
            (folder / path.name).write_bytes(scan_pdf(pdf, dpi, skew, noise))
            (folder / label.name).write_text(json.dumps(about | {"kind": "scan"}), encoding="utf-8")
            print(f"{folder}: {len(pdf)} pages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--max-pages", type=int, default=50, help="leave out longer documents")
    parser.add_argument("--dpi", type=int, default=DPI)
    parser.add_argument("--skew", type=float, default=SKEW_DEGREES)
    parser.add_argument("--noise", type=float, default=NOISE)
    copy_as_scans(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
