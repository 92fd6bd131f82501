"""The recorded measurements, and the tables that the README and docs/benchmarks.md make of them.

As a script, this writes those tables again.
"""

import csv
import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
FIGURES = ROOT / "benchmarks" / "figures.csv"
PAGE, README = ROOT / "docs" / "benchmarks.md", ROOT / "README.md"
TABLE = re.compile(r"^<!-- figures: (.+?) -->\n.*?^<!-- end -->", re.MULTILINE | re.DOTALL)
HEADINGS = ("Task", "Plyground", "Peer", "Ratio", "What differs", "Run")

HEADLINES = (
    "Chess against Ethereal 12, 300 games at 2+0.02",
    "Chess against Stockfish 15.1, 400 games at 2+0.02",
    "Chess perft, the starting position",
    "Connect-four MCTS with uniform playouts",
    "Solving connect-four, `Test_L2_R2`, beside c4",
    "A tournament's CPU time for each ply, with a PGN written",
    "A move to a spectator, 99th percentile (connect-four, 1000 bots, 1000 spectators)",
    "A* on the map maze512-4-0",
    "Counting 12-queens",
    "`plyground csp queens 8`",
)


class Figure(NamedTuple):
    """One measurement, as it is shown. `script` and `task` identify it."""

    task: str
    ours: str
    peer: str = ""
    ratio: str = ""
    differs: str = ""
    script: str = ""
    command: str = ""
    measured: str = ""
    """A date, or the released version that it was measured on."""
    processor: str = ""


def this_processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text() if info.exists() else ""
    facts = dict(re.findall(r"^(.+?)\s*: (.*)", lines, re.MULTILINE))
    name = facts.get("model name", platform.machine())
    family = f" (family {facts['cpu family']})" if "cpu family" in facts else ""
    return f"{name}{family}, {os.cpu_count()} cores"


def read_figures(file: Path = FIGURES) -> list[Figure]:
    with file.open(encoding="utf-8", newline="") as lines:
        return [Figure(**row) for row in csv.DictReader(lines)]


def update_figures(new: Iterable[Figure], file: Path = FIGURES) -> None:
    """Each takes the place of the last measurement of its task, if there is one."""
    latest = {(figure.script, figure.task): figure for figure in (*read_figures(file), *new)}
    with file.open("w", encoding="utf-8", newline="") as lines:
        csv.writer(lines, lineterminator="\n").writerows([Figure._fields, *latest.values()])


def cells(figure: Figure) -> list[str]:
    is_behind = bool(figure.ratio) and float(figure.ratio.split()[-1].replace(",", "")) < 1
    ratio = f"**{figure.ratio}, behind**" if is_behind else figure.ratio
    return [figure.task, figure.ours, figure.peer, ratio, figure.differs]


def table(rows: Sequence[Sequence[str]]) -> str:
    """Without the columns that are empty."""
    used = [place for place in range(len(rows[0])) if any(row[place] for row in rows)]
    lines = [HEADINGS, ["---"] * len(HEADINGS), *rows]
    text = "".join(f"| {' | '.join(line[place] for place in used)} |\n" for line in lines)
    return text.replace("A*", r"A\*")


def table_with_runs(figures: Sequence[Figure]) -> str:
    """Each row has the number of its run, whose command, date and processor follow the table."""
    runs: dict[str, int] = {}
    rows = []
    for figure in figures:
        run = f"`{figure.command}`: {figure.measured}, {figure.processor}"
        rows.append([*cells(figure), str(runs.setdefault(run, len(runs) + 1))])
    return table(rows) + "\n" + "".join(f"{number}. {run}\n" for run, number in runs.items())


def with_tables(page: str, figures: Sequence[Figure]) -> str:
    """The page, with each marked table made anew. A mark names scripts, or says `headlines`."""

    def marked(mark: re.Match[str]) -> str:
        if mark[1] == "headlines":
            by_task = {figure.task: figure for figure in figures}
            text = table([cells(by_task[task]) for task in HEADLINES])
        else:
            chosen = [f for script in mark[1].split() for f in figures if f.script == script]
            text = table_with_runs(chosen) if chosen else "Not recorded yet.\n"
        return f"<!-- figures: {mark[1]} -->\n\n{text}\n<!-- end -->"

    return TABLE.sub(marked, page)


def write_pages() -> None:
    for page in (PAGE, README):
        page.write_text(with_tables(page.read_text("utf-8"), read_figures()), "utf-8")


if __name__ == "__main__":
    write_pages()
