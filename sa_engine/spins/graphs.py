"""Weighted graphs from files: Gset's format, or any list of edges."""

import re
import unicodedata
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.tables import ROW_NAMES, Row, Table, is_missing, is_number, quoted, read_table

MAX_NODES = 100_000
MAX_ROWS = 200_000
MAX_WEIGHT = 1e12
HEADINGS = {
    "from": r"from|source|src|start|tail|von|(node|vertex|id) ?(1|a|from)|(from|source) ?(node|id)",
    "to": r"to|target|dst|dest|destination|end|head|nach|(node|vertex|id) ?(2|b|to)"
    r"|(to|target) ?(node|id)",
    "weight": r"(edge )?(weight|cost|value|capacity|coupling|gewicht)s?( ?\(.*\))?",
}
WHOLE_NUMBER = re.compile(r"(\d{1,15})(\.0*)?")
ADVICE = "Give two nodes on each line, then the weight if there is one"


class Graph(NamedTuple):
    names: tuple[str, ...]  # of the nodes, as the file has them
    edges: np.ndarray  # a row for each edge: two places in `names`
    weights: np.ndarray  # one for each edge, and 1 where the file has none


def parse_graph(content: str | bytes) -> Graph:
    """Read an undirected graph from `content`, which is pasted text or the bytes of a file.

    A row holds two nodes and perhaps a weight. Above the rows may stand a header, or the counts
    of nodes and edges. An edge that is listed in both directions counts once.
    """
    table = read_table(content, is_known=_is_known, max_rows=MAX_ROWS)
    table, counts = _take_counts(_with_header(table))
    if not table.rows:
        raise InputError(f"There are no edges here. {ADVICE}.")
    ends, weight = _columns(table)
    if weight is None:
        table.require_aligned(ends)
        weights = np.ones(len(table.rows))
    else:
        weights = table.numbers([weight], ["the weight"], largest=MAX_WEIGHT).values[:, 0]
    names, edges = _nodes(table, ends, counts)
    for row in table.titles:
        if row.width == 2 and not set(row.cells).isdisjoint(names):
            raise InputError(f"Line {row.line}: the weight is missing.")
    kept = _distinct_edges(table, edges, weights)
    return Graph(names, edges[kept], weights[kept])


def _role(heading: str) -> str | None:
    words = heading.lower().replace("_", " ").strip("# ")
    return next((role for role, known in HEADINGS.items() if re.fullmatch(known, words)), None)


def _is_known(heading: str) -> bool:
    # "node1" heads a column in some files, and is a node in others.
    return _role(heading) is not None and not heading[-1].isdigit()


def _with_header(table: Table) -> Table:
    """Without weights, only its words tell a header from an edge between named nodes."""
    if table.header or len(table.rows) < 2:
        return table
    first, *rows = table.rows
    ends = [cell.lower() for cell in first.cells[:2]]
    is_usual = ends in (["u", "v"], ["i", "j"]) or list(map(_role, ends)) == ["from", "to"]
    if is_usual and set(first.cells).isdisjoint(cell for row in rows for cell in row.cells):
        return replace(table, header=first, rows=rows)
    return table


def _take_counts(table: Table) -> tuple[Table, Row | None]:
    """Split off the line that counts the nodes and the edges, as Gset's "800 4694" does."""
    if table.header and any(map(_role, table.header.cells)):
        return table, None
    for title in table.titles:
        if title.width == 1 and is_number(title.cells[0]) and not table.header:
            return table, title
    if len(table.rows) < 2:
        return table, None
    first, rest = table.rows[0], Table(table.rows[1:], separator=table.separator)
    counts = [_whole(cell) for cell in first.cells[: first.width]]
    if len(counts) != 2 or counts[0] is None or counts[1] is None:
        return table, None
    if rest.width > 2:
        if counts[1] != len(rest.rows):
            raise InputError(
                f"Line {first.line} announces {counts[1]:,} edges, but {len(rest.rows):,} follow. "
                "If that line is an edge, it needs a weight."
            )
        return rest, first
    # Without weights, the counts look like an edge.
    nodes = {_whole(cell) or 0 for row in rest.rows for cell in row.cells[:2]}
    if counts[0] < max(nodes):
        return table, None
    fits = counts[1] == len(rest.rows)
    could_be_edge = max(counts[0], counts[1]) <= max(nodes) + 1 and counts[0] != counts[1]
    if fits and not could_be_edge:
        return rest, first
    if fits or counts[1] > 2 * counts[0] + 1 > 2 * max(nodes):
        raise InputError(
            f"Line {first.line} could be an edge, or the counts of nodes and edges above "
            f"{len(rest.rows):,} edges. Remove it if it is the counts, or put the header "
            '"from to" above it.'
        )
    return table, None


def _whole(cell: str) -> int | None:
    match = WHOLE_NUMBER.fullmatch(cell)
    return int(match[1]) if match else None


def _columns(table: Table) -> tuple[list[int], int | None]:
    """The columns of the two nodes, and that of the weight."""
    roles = [_role(heading) for heading in table.headings]
    is_labelled = roles.count("from") == roles.count("to") == 1
    # A column with no heading, on the left, numbers the rows.
    first = int(table.header is not None and table.header.cell(0) in ("", ROW_NAMES))
    if table.header and table.headings[0] == ROW_NAMES and table.width == 3:
        raise InputError(
            f"Line {table.header.line}: there are two headings for three columns. "
            "Head the weights too, or remove the rows' numbers."
        )
    if is_labelled:
        ends = [roles.index("from"), roles.index("to")]
    else:
        ends = [column for column in range(first, table.width) if roles[column] != "weight"][:2]
    others = [column for column in range(first, table.width) if column not in ends]
    weights = [column for column in others if roles[column] == "weight"]
    if not weights and is_labelled:
        weights = [column for column in others if column in table.numeric_columns]
        weights = [column for column in weights if table.headings[column].lower() != "id"]
    elif not weights:
        weights = others
    if len(ends) < 2 or len(weights) > 1 or _is_matrix(table):
        raise InputError(
            f"Line {table.rows[0].line}: it is not clear which columns are the edges. {ADVICE}, "
            "or head the columns from, to and weight."
        )
    return ends, weights[0] if weights else None


def _is_matrix(table: Table) -> bool:
    """The adjacency matrix of three nodes has the shape of three weighted edges."""
    diagonal = [row.cell(node) for node, row in enumerate(table.rows[:4])]
    return table.width == 3 and diagonal == ["0"] * 3


def _nodes(table: Table, ends: list[int], counts: Row | None) -> tuple[tuple[str, ...], np.ndarray]:
    """The nodes' names, and the edges. Numbered nodes are in order, and others as they come."""
    cells = [row.cell(column) for row in table.rows for column in ends]
    distinct = list(dict.fromkeys(cells))
    numbers = {cell: number for cell in distinct if (number := _whole(cell)) is not None}
    # One word among numbered nodes is a slip, and so is a fraction.
    is_numbered = sum(map(is_number, distinct)) > len(distinct) / 2
    for cell in distinct:
        if cell not in numbers and (is_numbered or (is_missing(cell) and not cell.isalpha())):
            line = table.rows[cells.index(cell) // 2].line
            fault = f"{quoted(cell)} is not a node's number" if cell else "a node is missing"
            raise InputError(f"Line {line}: {fault}. {ADVICE}.")
    if is_numbered:
        labels = {cell: str(number) for cell, number in numbers.items()}
        names = tuple(map(str, _numbered_nodes(sorted(set(numbers.values())), counts)))
    else:
        labels = {cell: unicodedata.normalize("NFC", " ".join(cell.split())) for cell in distinct}
        names = tuple(dict.fromkeys(labels.values()))
        _require_one_spelling(names)
    _require_few(len(names))
    places = {name: place for place, name in enumerate(names)}
    return names, np.array([places[labels[cell]] for cell in cells]).reshape(-1, 2)


def _require_one_spelling(names: tuple[str, ...]) -> None:
    """A slip such as "ROME" for "Rome" would make a new node. Both "a" and "A" may be meant."""
    spellings: dict[str, str] = {}
    for name in names:
        other = spellings.setdefault(unicodedata.normalize("NFKC", name).lower().strip("."), name)
        if other != name and len(name) > 2:
            raise InputError(
                f"Are {quoted(other)} and {quoted(name)} the same node? "
                "Spell them alike, or rename one."
            )


def _numbered_nodes(used: list[int], counts: Row | None) -> list[int]:
    """With a count, nodes that have no edge belong to the graph too."""
    if counts is None:
        return used
    count, first = _whole(counts.cells[0]) or 0, min(used[0], 1)
    _require_few(count)
    if used[-1] >= first + count:
        raise InputError(
            f"Line {counts.line} announces {count:,} nodes, "
            f"but they are numbered from {used[0]} to {used[-1]}."
        )
    return list(range(first, first + count))


def _require_few(count: int) -> None:
    if count > MAX_NODES:
        raise InputError(f"The graph has {count:,} nodes, past the limit of {MAX_NODES:,}.")


def _distinct_edges(table: Table, edges: np.ndarray, weights: np.ndarray) -> list[int]:
    """The rows that add an edge. The way back along an edge adds none."""
    seen: dict[tuple[int, int], int] = {}
    kept = []
    for index, (start, end) in enumerate(edges.tolist()):
        line, back = table.rows[index].line, seen.get((end, start))
        if start == end:
            raise InputError(f"Line {line}: this edge joins a node to itself. Remove it.")
        if (start, end) in seen or (back is not None and weights[back] != weights[index]):
            earlier = table.rows[seen.get((start, end), back or 0)].line
            raise InputError(
                f"Line {line}: this edge is already on line {earlier}. "
                "Give it once, with its whole weight."
            )
        seen[start, end] = index
        if back is None:
            kept.append(index)
    return kept
