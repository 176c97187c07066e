"""Tell the lines of summary tables from the leaves of detail tables, which alone are records."""

from collections.abc import Sequence

from rowsmith.core.phrases import tokens
from rowsmith.table.tree.codes import Key, key_of
from rowsmith.table.tree.items import Item
from rowsmith.table.tree.nodes import Node


def _own_key(leaf: Item) -> Key:
    code = leaf.code_cell.text if leaf.code_cell else ""
    return key_of((f"{code} {leaf.text}".strip(),))


def _is_named_alike(leaf: Item, node: Node) -> bool:
    said, known = set(tokens(leaf.text)), set(tokens(node.heading.text if node.heading else ""))
    return 2 * len(said & known) > max(len(said), len(known))


def find_summaries(tops: Sequence[Node]) -> dict[Item, Key]:
    """The heading that each summary line stands for.

    Lines summarise when most of them are headings elsewhere. Where leaves mostly stand under full codes, the
    lines of an outermost heading with none are summaries too: their detail is missing.
    """
    nodes = [node for top in tops for node in top.walk()]
    keys = {node: key_of(node.sections()) for node in nodes}
    headed = {key: node for node, key in reversed(keys.items()) if node.children}
    in_full = [bool(node.full_code) for node in nodes for _ in node.leaves]
    coded_in_full = 2 * sum(in_full) > len(in_full)
    detailed = {node.chain()[0] for node in nodes if node.full_code}
    summaries: dict[Item, Key] = {}
    for node in nodes:
        leaves = node.leaves
        if not leaves or (coded_in_full and node.full_code):
            continue
        own = {leaf: _own_key(leaf) for leaf in leaves}
        nested = [leaf for leaf in leaves if own[leaf] and keys[node] + own[leaf] in headed]
        outermost = [
            leaf
            for leaf in leaves
            if own[leaf] in headed
            and own[leaf] != keys[node][:1]
            and _is_named_alike(leaf, headed[own[leaf]])
        ]
        unlisted = coded_in_full and detailed.isdisjoint(node.chain()[:1])
        if unlisted or 2 * max(len(nested), len(outermost)) >= len(leaves):
            prefix = () if len(outermost) > len(nested) else keys[node]
            summaries |= {leaf: prefix + own[leaf] for leaf in leaves}
    return summaries
