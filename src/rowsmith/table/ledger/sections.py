"""The heading that a ledger's rows stand under, which may say which way their money goes."""

from rowsmith.core.page import Line
from rowsmith.core.phrases import tokens
from rowsmith.table.fitting import Fitted
from rowsmith.table.ledger.lines import HEADING_WORDS
from rowsmith.table.roles import Vocabulary

# Of the titles above a header, only so many of the nearest can name its section.
NEAR_TITLES = 2
# Outside the run of rows, a longer line is a note even if it has a section's word in it.
SHORT_HEADING_WORDS = 5


def heading_way(text: str, vocabulary: Vocabulary) -> str | None:
    """Which way a heading's rows go. "Credit card" and "Cheque account" name an account, and no way."""
    way = vocabulary.sole_meaning("section", text)
    if way is None:
        return None
    words = tokens(text)
    products = [hit for hit in vocabulary.labels.hits(words) if hit.name == "product"]
    rest = [word for at, word in enumerate(words) if not any(hit.start <= at < hit.end for hit in products)]
    return vocabulary.sole_meaning("section", " ".join(rest)) if products else way


def is_short_heading(line: Line) -> bool:
    return len(line.words) <= SHORT_HEADING_WORDS and not any(map(str.isdigit, line.text))


def grid_heading(fitted: Fitted, vocabulary: Vocabulary) -> tuple[tuple[str, ...], bool]:
    """A grid's own heading, if it has one, and whether that tells a direction."""
    titles = [line.text for line in fitted.grid.titles if len(line.words) <= HEADING_WORDS]
    candidates = titles[-NEAR_TITLES:]
    if not fitted.columns_of("description"):
        # A list of cheques may say so only in its header.
        candidates += [fitted.blueprint.headers[at] for at in fitted.columns_of("reference")]
    telling = [text for text in candidates if heading_way(text, vocabulary)]
    return tuple(telling[-1:] or titles[-1:]), bool(telling)
