"""The `info` lines that show a search's progress."""

from engine.search import Line, Result


def info_lines(result: Result, lines: int, fullness: float, table_hits: int) -> str:
    statistics = result.statistics
    depths = f"depth {statistics.depth} seldepth {max(result.reach, statistics.depth)}"
    work = (
        f"nodes {statistics.nodes} nps {statistics.nodes_per_second:.0f} "
        f"hashfull {1000 * fullness:.0f} tbhits {table_hits} time {1000 * statistics.seconds:.0f}"
    )
    return "\n".join(
        f"info {depths} multipv {number} score {score(line)} {work}{variation(line)}"
        for number, line in enumerate(result.lines[:lines], 1)
    )


def score(line: Line) -> str:
    return f"cp {line.score}" if line.mate is None else f"mate {line.mate}"


def variation(line: Line) -> str:
    return f" pv {' '.join([move.uci() for move in line.pv])}" if line.pv else ""
