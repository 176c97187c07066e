"""Part of planning a mapping: the meanings of codes and headings that the class's words lack."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

from rowsmith.agents.attempt import Attempt
from rowsmith.agents.briefs import meaning_choices
from rowsmith.agents.choices import Picks, Quiz
from rowsmith.agents.prompt import compact
from rowsmith.core.blueprint import PERSON
from rowsmith.core.table import Json, Table
from rowsmith.core.table_class import TableClass

QUIZ = "meaning:"
# A column with more distinct texts than this holds names or descriptions, not codes.
MOST_CODES = 40
CODE_WORDS = 10
# A code is not the main item when it is smaller than another on more than this share of its rows.
CONTRARY_SHARE = 0.5
_SECTION = "section"


def code_quizzes(attempt: Attempt, table_class: TableClass) -> list[Quiz]:
    """Every distinct code is asked about, since a few sample rows would miss the rare ones."""
    amounts = _amounts(attempt)
    quizzes = []
    for kind in table_class.meanings:
        counts: Counter[str] = Counter()
        for table in attempt.plan.reading.tables:
            if table.blueprint.author != PERSON:
                known, asked = table.context.get("meanings", {}).get(kind, {}), _asked(attempt, table, kind)
                counts.update(
                    text for text in _texts(table, table_class, kind) if text not in known or text in asked
                )
                counts.update(text for text in asked if text not in counts)
        # A heading or a code is a few words. One with a long number belongs to this document alone.
        codes = [
            text for text in counts if len(text.split()) <= CODE_WORDS and sum(map(str.isdigit, text)) < 4
        ]
        if kind in _free_text_kinds(table_class):
            codes = [text for text in codes if counts[text] > 1]
        if 0 < len(codes) <= MOST_CODES:
            items = {text: _described(text, counts[text], amounts) for text in codes}
            question = f"What does this {'heading above some rows' if kind == _SECTION else kind} mean?"
            quizzes.append(Quiz(QUIZ + kind, question, meaning_choices(table_class, kind), items))
    return quizzes


def plausible(picks: Picks, attempt: Attempt, table_class: TableClass) -> Picks:
    """Without the picks that the amounts contradict: a row has a main item, which is its largest."""
    kept = dict(picks)
    for field, items in table_class.items.items():
        quiz = QUIZ + items.meanings
        meant = {code: meaning for (name, code), meaning in picks.items() if name == quiz}
        known = (table.context["meanings"].get(items.meanings, {}) for table in attempt.plan.reading.tables)
        meanings = {code: meaning for found in known for code, meaning in found.items()} | meant
        lists = [found for entry in attempt.plan.entries if (found := entry.fields.get(field))]
        # The main items are judged first, since a false one would excuse the true one's wrong meaning.
        for code in sorted(meant, key=lambda code: meant[code] != items.main) if items.main else ():
            if _is_contradicted(code, meanings, items.main, lists):
                del kept[quiz, code], meanings[code]
    return kept


def _is_contradicted(code: str, meanings: dict[str, str], main: str, lists: list[list[Json]]) -> bool:
    having = [items for items in lists if any(item["code"] == code for item in items)]
    led = [items for items in having if max(items, key=lambda item: item["amount"])["code"] == code]
    if meanings[code] == main:
        return len(having) - len(led) > CONTRARY_SHARE * len(having)
    return any(all(meanings.get(item["code"]) != main for item in items) for items in led)


def printed_codes(attempt: Attempt, table: Table, table_class: TableClass, kind: str) -> set[str]:
    return {*_texts(table, table_class, kind), *_asked(attempt, table, kind)}


def _asked(attempt: Attempt, table: Table, kind: str) -> list[str]:
    """The texts that the checks ask about. The rules may have given one a meaning, as a guess."""
    return [
        text
        for finding in attempt.findings
        if (question := finding.question) and question.kind == "meaning"
        if question.subject.startswith(f"{kind}.") and question.blueprint == table.blueprint.id
        for text in question.choices
    ]


def _fields(table_class: TableClass, kind: str) -> list[str]:
    return list(table_class.options.get("meanings_of", {}).get(kind, [kind]))


def _free_text_kinds(table_class: TableClass) -> set[str]:
    """Lists that are looked up in several columns, which hold other things besides their codes."""
    return {kind for kind in table_class.meanings if len(_fields(table_class, kind)) > 1}


def _texts(table: Table, table_class: TableClass, kind: str) -> Iterator[str]:
    headers = [header for field in _fields(table_class, kind) for header in table.headers_of(field)]
    # An item that has a column of its own has the header for its code.
    lists = [items for items in table_class.items.values() if items.meanings == kind]
    columns = [header for items in lists for field in items.columns for header in table.headers_of(field)]
    for row in table.rows:
        if row.kind != "data":
            continue
        yield from (header for header in columns if header in row.values)
        if kind == _SECTION:
            yield from row.sections
        for values in (
            row.values,
            row.extra_data,
            *(sub.values for subs in row.subtables.values() for sub in subs),
        ):
            yield from (values[header] for header in headers if header in values)


def _amounts(attempt: Attempt) -> dict[str, list[float]]:
    amounts = defaultdict(list)
    for entry in attempt.plan.entries:
        for items in entry.fields.values():
            for item in items if isinstance(items, list) else ():
                if isinstance(item, dict) and "code" in item:
                    amounts[item["code"]].append(float(item["amount"]))
    return amounts


def _described(text: str, count: int, amounts: dict[str, list[float]]) -> str:
    usual = f", usually for {median(amounts[text]):.2f}" if text in amounts else ""
    return f"{compact(text)}, on {count} rows{usual}"
