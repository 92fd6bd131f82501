"""Graphs as CSV: a row for each edge, with its two ends and perhaps a weight."""

import csv
import io
import re
import unicodedata
from typing import NamedTuple

SEPARATORS = "\t;,|"
_COLUMN_NAMES = (
    r"source|src|from|origin|start|tail|u|(node|city|vertex) ?(1|a)",
    r"target|dst|dest|destination|to|end|head|v|(node|city|vertex) ?(2|b)",
    r"weight|cost|distance|dist|length|km|miles|time|minutes|w",
)
_DECIMAL_COMMA = re.compile(r"\d+,\d+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[,.]\d{3}")


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_edge_list(text: str, source: str) -> list[tuple[str, str, float]]:
    """A header is optional. With one, the columns may come in any order, among others."""
    try:
        rows = _rows(unicodedata.normalize("NFC", text))
    except csv.Error as error:
        raise ValueError(f"{source}: {error}") from None
    edges = []
    if rows:
        row = rows[0]
        try:
            layout = Layout(rows)
            for row in rows[layout.has_header :]:
                edges.append(layout.edge(row.cells))
        except ValueError as error:
            raise ValueError(f"{source}, line {row.line}: {error}") from None
    if not edges:
        raise ValueError(f"{source}: there are no edges")
    return edges


def _rows(text: str) -> list[Row]:
    """The rows from the header on, without comments or blank rows and columns."""
    sample = [line for line in text[:20_000].split("\n")[:50] if line.strip()]
    lines_with = {mark: sum(mark in line for line in sample) for mark in SEPARATORS}
    separator = max(lines_with, key=lines_with.__getitem__)
    if 2 * lines_with[separator] < len(sample):
        separator, text = " ", text.replace("\t", " ")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    used: set[int] = set()
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        filled = [place for place, cell in enumerate(cells) if cell]
        is_title = len(filled) == 1 and (not rows or cells[0].startswith("#"))
        if filled and not is_title and cells[0] != "#":
            rows.append(Row(reader.line_num, cells[: filled[-1] + 1]))
            used.update(filled)
    if len(used) <= max(used, default=-1):
        return [Row(n, [cell for i, cell in enumerate(cells) if i in used]) for n, cells in rows]
    return rows


class Layout:
    """What the rows of one file look like."""

    def __init__(self, rows: list[Row]) -> None:
        self.width = len(rows[0].cells)
        self.columns, self.has_header = _columns(rows)
        weights = (cells[i] for i in self.columns[2:] for _, cells in rows if i < len(cells))
        self.has_decimal_commas = any("," in weight for weight in weights)
        self.nodes: set[str] = set()
        self.spellings: dict[str, str] = {}

    def edge(self, cells: list[str]) -> tuple[str, str, float]:
        if len(cells) > self.width:
            raise ValueError(f"this row has {len(cells)} columns, but the first has {self.width}")
        source, target, *weight = [cells[i] if i < len(cells) else "" for i in self.columns]
        return self.node(source), self.node(target), self.weight(weight[0]) if weight else 1.0

    def node(self, name: str) -> str:
        """Short names and codes may differ only by case, but in a word that is a slip."""
        if name in self.nodes:
            return name
        if not name:
            raise ValueError("an edge needs two nodes")
        self.nodes.add(name)
        word = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        if len(word) > 3 and not re.search(r"\d", word):
            other = self.spellings.setdefault(word, name)
            if other != name:
                raise ValueError(f"is {name!r} the same as {other!r}? Spell it so, or rename one")
        return name

    def weight(self, text: str) -> float:
        if self.has_decimal_commas and _THOUSANDS.fullmatch(text):
            whole, point = re.sub(r"\D", "", text), text.replace(",", ".")
            raise ValueError(f"the weight {text} is ambiguous; write {whole} or {point}0")
        try:
            weight = float(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)
        except ValueError:
            weight = -1
        if not weight >= 0:
            raise ValueError(f"the weight is {text!r}, not a number of at least 0")
        return weight


def _columns(rows: list[Row]) -> tuple[list[int], bool]:
    """Where the two ends and any weight are, and whether the first row is a header."""
    first = rows[0].cells
    nodes = {cell for row in rows[1:] for cell in row.cells[:2]}
    source, target, weight = (_named(first, pattern) for pattern in _COLUMN_NAMES)
    could_be_header = not any(re.fullmatch(r"[-+]?([\d.,]+|nan|inf)", x, re.I) for x in first)
    is_edge_from_u_to_v = len(first[0]) == 1 and nodes & set(first[:2])
    if source and target and could_be_header and not is_edge_from_u_to_v:
        others = [i for i, name in enumerate(first) if name and i not in (source[0], target[0])]
        weight = weight or others
        if len(weight) > 1:
            candidates = " or ".join(repr(first[i]) for i in weight)
            raise ValueError(f"the weight could be {candidates}; name just one column 'weight'")
        return [source[0], target[0], *weight], True
    if len(first) > 3:
        raise ValueError("with more than three columns, name them source, target and weight")
    is_header = could_be_header and len(first) == 3 and not re.match(r"\d", first[2])
    return list(range(len(first))), is_header and not nodes & set(first[:2])


def _named(header: list[str], pattern: str) -> list[int]:
    """The columns with one of these names; only those with the first name, if any has it."""
    names = [re.sub(r"[\W_]+", " ", name).strip().lower() for name in header]
    exact = [i for i, name in enumerate(names) if name == pattern.partition("|")[0]]
    return exact or [i for i, name in enumerate(names) if re.match(rf"({pattern})\b", name)]
