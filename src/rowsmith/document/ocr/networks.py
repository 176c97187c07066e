"""The two networks that ship inside rapidocr: one finds text, the other spells it.

They are run directly, since rapidocr's own pipeline keeps neither the place nor the odds of each
character, and pads every crop to a width that most table cells do not need.
"""

from functools import cache
from importlib.metadata import distribution
from itertools import pairwise
from typing import NamedTuple, cast

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from rowsmith.document.ocr.pictures import Pixels

Shades = NDArray[np.float32]

# The finder takes sides that are multiples of this.
FINDER_GRID = 32
# The speller takes strips of this height, and gives one verdict for every STEP columns.
STRIP_HEIGHT, STEP = 48, 8
# It learnt on strips that end in grey, and needs such a tail after a strip as short as a lone character.
GREY, TAIL, LONE = 128, 72, 48


class Character(NamedTuple):
    text: str
    x: float
    """Its middle, in columns of the strip."""
    confidence: float


@cache
def _network(kind: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Documents are read in parallel, one to a core.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    path = distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{kind}_small.onnx")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


@cache
def _alphabet() -> list[str]:
    """The speller's verdicts: first "nothing new", last a space."""
    return ["", *_network("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


def _run(kind: str, pixels: Pixels) -> Shades:
    planes = np.repeat(pixels[None, None].astype(np.float32) / 127.5 - 1, 3, axis=1)
    return cast(Shades, _network(kind).run(None, {"x": planes})[0][0])


def text_odds(pixels: Pixels) -> Shades:
    """For each pixel, the odds that it lies on the middle of a line of text."""
    height, width = pixels.shape
    padded = np.pad(pixels, ((0, -height % FINDER_GRID), (0, -width % FINDER_GRID)), mode="edge")
    return _run("det", padded)[0, :height, :width]


def spell(strip: Pixels, width: float) -> list[Character]:
    """Reads one line of dark text on white, scaled to `width` columns."""
    columns = max(round(width / STEP), 2) * STEP
    scaled = cv2.resize(strip, (columns, STRIP_HEIGHT), interpolation=cv2.INTER_LINEAR)
    padded = np.pad(scaled, ((0, 0), (0, TAIL if columns <= LONE else 0)), constant_values=GREY)
    odds = _run("rec", cast(Pixels, padded))
    best = odds.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    runs = [(start, end) for start, end in pairwise([*starts, len(best)]) if best[start]]
    scale = strip.shape[1] / columns * STEP
    characters = []
    for index, (start, end) in enumerate(runs):
        before = runs[index - 1][1] if index else 0
        after = runs[index + 1][0] if index + 1 < len(runs) else len(best)
        # A character that was nearly read in the silence on either side casts doubt on this one.
        known = np.unique([0, odds.shape[1] - 1, *best[max(before - 1, 0) : after + 1]])
        silence = odds[np.r_[before:start, end:after][:, None], known].sum(axis=1).min(initial=1)
        confidence = min(odds[start:end, best[start]].max(), silence)
        characters.append(Character(_alphabet()[best[start]], (start + end) / 2 * scale, float(confidence)))
    return characters
