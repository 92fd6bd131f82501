"""Graphs as CSV: a row for each edge, with its two ends and perhaps a weight."""

import csv
import io
import re
from typing import NamedTuple

SEPARATORS = "\t;,|"
_COLUMN_NAMES = (
    r"source|src|from|origin|start|tail|u|(node|city|vertex) ?(1|a)",
    r"target|dst|dest|destination|to|end|head|v|(node|city|vertex) ?(2|b)",
    r"weight|cost|distance|dist|length|km|miles|time|minutes|w",
)
_DECIMAL_COMMA = re.compile(r"\d+,\d+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_edge_list(text: str, source: str) -> list[tuple[str, str, float]]:
    """A header is optional. With one, the columns may come in any order, among others."""
    try:
        rows = _rows(text)
    except csv.Error as error:
        raise ValueError(f"{source}: {error}") from None
    if not rows:
        raise ValueError(f"{source}: there are no edges; each row needs two nodes and a weight")
    row = rows[0]
    try:
        columns, has_header = _columns(rows)
        width = len(row.cells)
        edges = []
        for row in rows[has_header:]:
            edges.append(_edge(row.cells, columns, width))
    except ValueError as error:
        raise ValueError(f"{source}, line {row.line}: {error}") from None
    return edges


def _rows(text: str) -> list[Row]:
    """The rows from the header on, without blank rows, comments or a blank first column."""
    sample = [line for line in text[:20_000].split("\n")[:50] if line.strip()]
    lines_with = {mark: sum(mark in line for line in sample) for mark in SEPARATORS}
    separator = max(lines_with, key=lines_with.__getitem__)
    if 2 * lines_with[separator] < len(sample):
        separator, text = " ", text.replace("\t", " ")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        is_title = not rows and (sum(map(bool, cells)) == 1 or raw[:1] == ["sep="])
        is_comment = bool(cells) and cells[0][:1] == "#" and (len(cells) == 1 or cells[0] == "#")
        if cells and not is_title and not is_comment:
            rows.append(Row(reader.line_num, cells))
    if not any(row.cells[0] for row in rows):
        return [Row(row.line, row.cells[1:]) for row in rows]
    return rows


def _columns(rows: list[Row]) -> tuple[list[int], bool]:
    """Where the two ends and any weight are, and whether the first row is a header."""
    first = rows[0].cells
    source, target, weight = (_named(first, pattern) for pattern in _COLUMN_NAMES)
    nodes = {cell for row in rows[1:] for cell in row.cells[:2]}
    is_text = len(first) == 3 and not re.search(r"\d|^(nan|inf)", first[2], re.I)
    has_names = source and target and not any(map(_is_number, first))
    if len(first) == 2 and has_names:
        has_names = len(first[0]) > 1 or not nodes & set(first)
    if has_names:
        others = [i for i, name in enumerate(first) if name and i not in (source[0], target[0])]
        weight = weight or others
        if len(weight) > 1:
            candidates = " or ".join(repr(first[i]) for i in weight)
            raise ValueError(f"the weight could be {candidates}; name just one column 'weight'")
        return [source[0], target[0], *weight], True
    if len(first) > 3:
        raise ValueError("with more than three columns, name them source, target and weight")
    return list(range(len(first))), is_text and not nodes & set(first[:2])


def _named(header: list[str], pattern: str) -> list[int]:
    """The columns with one of these names; only those with the first name, if any has it."""
    names = [re.sub(r"[\W_]+", " ", name).strip().lower() for name in header]
    exact = [i for i, name in enumerate(names) if name == pattern.partition("|")[0]]
    return exact or [i for i, name in enumerate(names) if re.match(rf"({pattern})\b", name)]


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[\d.,]+", text))


def _edge(cells: list[str], columns: list[int], width: int) -> tuple[str, str, float]:
    if len(cells) > width:
        raise ValueError(f"this row has {len(cells)} columns, but the first has {width}")
    source, target, *weight = [cells[i] if i < len(cells) else "" for i in columns]
    if not source or not target:
        raise ValueError("an edge needs two nodes")
    return source, target, _weight(weight[0]) if weight else 1.0


def _weight(text: str) -> float:
    if _THOUSANDS.fullmatch(text):
        whole, point = text.replace(",", ""), text.replace(",", ".")
        raise ValueError(f"the weight {text} is ambiguous; write {whole} or {point}")
    try:
        weight = float(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)
    except ValueError:
        weight = -1
    if not weight >= 0:
        raise ValueError(f"the weight is {text!r}, not a number of at least 0")
    return weight
