"""The headings that stand over a list's rows at each point of reading it."""

from msgspec.structs import replace

from rowsmith.core.grid import Cell, Grid, GridLine
from rowsmith.table.listing.filling import RowFiller
from rowsmith.table.listing.layout import Layout, key_shape
from rowsmith.table.listing.lines import HEADING_WORDS
from rowsmith.table.roles import Vocabulary


class Headings:
    def __init__(self, layout: Layout, vocabulary: Vocabulary, filler: RowFiller) -> None:
        self._layout, self._vocabulary, self._filler = layout, vocabulary, filler
        self._group = self._state = self._parent_shape = ""
        self._titles: set[str] = set()
        self._described = vocabulary.table_class.options.get("describes_key", ())
        self.sections: tuple[str, ...] = ()
        """The group's heading, such as a building's, and then the state's, such as `Vacant suites`."""
        self.banners: dict[str, tuple[Cell, ...]] = {}
        """What headings such as `Type: A1` say of every row below them."""

    def enter(self, grid: Grid, between_groups: bool) -> None:
        """A title that is new, after a total, heads a new group. One that repeats is the page's own."""
        titles = [line.text for line in grid.titles if len(line.words) <= HEADING_WORDS]
        if grid.header:
            title = titles[-1] if titles else ""
            is_new = between_groups and title not in self._titles
            if self._vocabulary.sole_state(title):
                self._set(self._group, title)
            elif is_new and "group" in self._vocabulary.labels.names(title):
                self._set(title, "")
            elif between_groups:
                self._set(self._group, "")
        self._titles.update(titles)

    def take(self, line: GridLine, may_name_group: bool) -> bool:
        """Note a heading. False if it says nothing of the rows below."""
        text = line.line.text
        key, _, value = text.partition(":")
        if value.strip() and "group" not in self._vocabulary.labels.names(key) and self._filler.adopt(key):
            cell = next(cell for cell in reversed(line.cells) if cell)
            self.banners[key] = (replace(cell, text=value.strip()),)
        elif self._vocabulary.states_in(text):
            self._set(self._group, text)
        elif may_name_group and any(map(str.isalpha, text)):
            self._set(text, "")
        else:
            return False
        return True

    def take_parent(self, line: GridLine, following: GridLine | None) -> bool:
        """Note a keyed line that only describes the rows below, as a room does its beds."""
        layout, filled = self._layout, []
        for at, cell in enumerate(line.cells):
            if cell is not None and at != layout.key:
                if layout.roles[at] not in self._described:
                    return False
                filled.append(at)
        shapes = [
            key_shape(key.text) for each in (line, following) if each and (key := each.cells[layout.key])
        ]
        if filled and following and len(set(shapes)) > 1 and not any(following.cells[at] for at in filled):
            self._parent_shape = shapes[0]
        if not filled or shapes[0] != self._parent_shape:
            return False
        key = line.cells[layout.key]
        self._set(key.text if key else "", self._state)
        return True

    def _set(self, group: str, state: str) -> None:
        self._group, self._state = group, state
        self.sections = tuple(text for text in (group, state) if text)
