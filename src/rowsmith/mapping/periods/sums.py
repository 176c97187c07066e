"""Find which lines each printed total sums, and with which signs. One answer must serve every column."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import combinations, product

from msgspec import Struct

from rowsmith.mapping.periods.figures import rounding

# Labels suggest the signs. At most this many may be wrong, since enough tries make anything add up.
MOST_FLIPS = 2
# Signs are tried both ways only in a sum of at most this many figures.
MOST_FLIPPED_TERMS = 12
# A line that no label calls a total is taken for one only if it is this many times what rounding explains.
UNANNOUNCED_MARGIN = 25
# The most lines that a line printed above its own detail can have, or that an unannounced total can sum.
MOST_DETAILS = 40

Signs = tuple[int, ...]


class Line(Struct, frozen=True):
    """What is known of a line item before any sum is tried."""

    row: int
    figures: tuple[Decimal, ...]
    part: str
    sign: int
    """The way its label suggests that it moves the result."""
    total: bool
    required: bool
    """Whether it is a total that the class names, and not just a label that starts like one."""
    result: bool
    memo: bool


class Node(Struct, frozen=True):
    line: Line
    terms: tuple[tuple[int, "Node"], ...] = ()
    """The signed lines that it sums."""
    faults: int = 0
    """In how many columns that sum does not hold."""

    def walk(self) -> Iterator["Node"]:
        yield self
        for _, term in self.terms:
            yield from term.walk()


Test = Callable[[Line, Sequence[Node], Signs], bool]


class _Folder:
    def __init__(self, places: int, lenient: bool) -> None:
        """If `lenient`, a sum that no label announces is taken where it holds in most columns."""
        self._places, self._lenient = places, lenient

    def _misses(self, total: Line, terms: Sequence[Node], signs: Signs) -> Iterator[Decimal]:
        """By how much more than rounding explains the sum is out, in each column."""
        for at, gap in enumerate(_gaps(total, terms, signs)):
            filled = sum([bool(term.line.figures[at]) for term in terms])
            yield max(Decimal(0), gap - rounding(filled, self._places))

    def _holds(self, total: Line, terms: Sequence[Node], signs: Signs) -> bool:
        return not any(self._misses(total, terms, signs))

    def _found(self, total: Line, terms: Sequence[Node], signs: Signs) -> bool:
        """Whether the figures alone show a sum."""
        if not self._lenient:
            return self._holds(total, terms, signs)
        misses = list(self._misses(total, terms, signs))
        held = sum([bool(figure and not miss) for figure, miss in zip(total.figures, misses, strict=True)])
        return not any(misses) or held > sum(map(bool, misses))

    def _node(self, total: Line, terms: Sequence[Node], signs: Signs) -> Node:
        faults = sum(map(bool, self._misses(total, terms, signs)))
        return Node(total, tuple(zip(signs, terms, strict=True)), faults)

    def _is_telling(self, total: Line, terms: Sequence[Node]) -> bool:
        margin = UNANNOUNCED_MARGIN * rounding(len(terms), self._places)
        return sum(map(abs, total.figures)) > margin

    def with_details(self, lines: Sequence[Line]) -> list[Node]:
        """Hang under each line the lines after it that add up to it."""
        nodes: list[Node] = []
        for line in reversed(lines):
            node = Node(line)
            for count in range(1, 0 if line.result else min(len(nodes), MOST_DETAILS) + 1):
                terms = nodes[:count]
                if terms[-1].line.total or (
                    line.total and line is not lines[0] and terms[-1].line.part != line.part
                ):
                    break
                signs = next((s for s in _suggested(terms) if self._found(line, terms, s)), None)
                if signs and self._is_telling(line, terms):
                    node, nodes = self._node(line, terms, signs), nodes[count:]
                    break
            nodes.insert(0, node)
        return nodes

    def _closest(self, line: Line, stack: Sequence[Node], flips: int, holds: Test) -> Signs | None:
        """Of the sums that hold, the one that leaves least to rounding."""
        holding = [s for s in _candidates(line, stack, flips) if holds(line, stack[-len(s) :], s)]
        return min(holding, key=lambda s: sum(_gaps(line, stack[-len(s) :], s)), default=None)

    def _announced(self, line: Line, stack: Sequence[Node]) -> Signs | None:
        """The sum that holds or else comes nearest. None if the line sums nothing."""
        for flips in range(MOST_FLIPS + 1):
            if signs := self._closest(line, stack, flips, self._holds):
                return signs
        nearest: list[tuple[int, bool, int, Decimal, Signs, int]] = []
        for flips in (0, 1):
            for signs in _candidates(line, stack, flips):
                misses = list(self._misses(line, stack[-len(signs) :], signs))
                held = sum(
                    [bool(figure and not miss) for figure, miss in zip(line.figures, misses, strict=True)]
                )
                foreign = _is_foreign(line, stack[-len(signs) :])
                nearest.append(
                    (-held, foreign, flips, sum(misses, Decimal(0)), signs, sum(map(bool, misses)))
                )
        *_, signs, faults = min(nearest)
        last = stack[-1].line
        expected = line.result or (line.required and not last.total and last.part == line.part)
        mostly_holds = 2 * faults <= sum(map(bool, line.figures))
        return signs if expected or (mostly_holds and not line.memo) else None

    def _unannounced(self, line: Line, stack: Sequence[Node]) -> Signs | None:
        signs = self._closest(line, stack[-MOST_DETAILS:], 0, self._found)
        terms = stack[-len(signs) :] if signs else []
        several = sum([any(term.line.figures) for term in terms]) > 1
        return signs if signs and several and self._is_telling(line, terms) else None

    def fold(self, nodes: Sequence[Node], unannounced: bool) -> list[Node]:
        """Let each total take the open lines before it. What stays open are the statement's roots."""
        stack: list[Node] = []
        for node in nodes:
            line, found = node.line, None
            if stack and not node.terms and (line.result or any(line.figures)):
                if line.total or line.memo:
                    found = self._announced(line, stack)
                elif unannounced:
                    found = self._unannounced(line, stack)
            if found:
                stack[-len(found) :] = [self._node(line, stack[-len(found) :], found)]
            elif not line.memo:
                stack.append(node)
        return stack


def _way(node: Node) -> int:
    """A total with no sign of its own goes the way of its first line."""
    return node.line.sign or (_way(node.terms[0][1]) if node.terms else 1)


def _suggested(terms: Sequence[Node], result: bool = False) -> list[Signs]:
    """All lines added, and the signs that their labels suggest; for a result, the latter first."""
    ways = [_way(term) for term in terms]
    plain, labelled = (1,) * len(terms), tuple([way * ways[0] for way in ways])
    return list(dict.fromkeys([tuple(ways), labelled, plain] if result else [plain, labelled, tuple(ways)]))


def _is_foreign(total: Line, terms: Sequence[Node]) -> bool:
    """Whether a total that is no result would reach outside its own part."""
    return not total.result and any(term.line.part != total.part for term in terms)


def _candidates(line: Line, stack: Sequence[Node], flips: int) -> Iterator[Signs]:
    """Signs for the last few open lines. A result tries the most lines first, other totals the fewest."""
    counts = range(1, len(stack) + 1)
    for count in reversed(counts) if line.result else counts:
        terms = stack[-count:]
        free = [at for at, term in enumerate(terms) if any(term.line.figures)]
        if not flips or not (_is_foreign(line, terms) or len(free) > MOST_FLIPPED_TERMS):
            for signs, turned in product(_suggested(terms, line.result), combinations(free[1:], flips)):
                yield tuple([-sign if at in turned else sign for at, sign in enumerate(signs)])


def _gaps(total: Line, terms: Sequence[Node], signs: Signs) -> Iterator[Decimal]:
    for at, printed in enumerate(total.figures):
        yield abs(
            sum([sign * term.line.figures[at] for sign, term in zip(signs, terms, strict=True)]) - printed
        )


def _faults(roots: Sequence[Node]) -> int:
    return sum([node.faults for root in roots for node in root.walk()])


def find_sums(lines: Sequence[Line], places: int) -> list[Node]:
    """A sum that no label announces may be chance, so it is given up where the announced ones then hold.

    The lenient tries come last. They keep one misread figure from spoiling the other columns.
    """
    tried = []
    for lenient, detailed, unannounced in product((False, True), (True, False), (True, False)):
        folder = _Folder(places, lenient)
        nodes = folder.with_details(lines) if detailed else [Node(line) for line in lines]
        tried.append(folder.fold(nodes, unannounced))
        if not _faults(tried[-1]):
            break
    return min(tried, key=_faults)
