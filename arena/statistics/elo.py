"""The difference in strength between two agents.

Counts run from the worst result to the best: three for games (losses, draws, wins), or five for
pairs of games on one opening (0, ½, 1, 1½ and 2 points).
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

Z95 = NormalDist().inv_cdf(0.975)
NORMALIZED_ELO = 800 / math.log(10)  # per standard deviation of one game's score
FEW = 5  # with fewer unusual results than this, their spread cannot be measured


class Estimate(NamedTuple):
    elo: float
    error: float
    """Half the width of the 95% interval."""
    low: float
    high: float
    los: float
    """The likelihood of superiority, from 0 to 1."""
    normalized: float
    normalized_error: float


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def expected_score(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def scores_of(counts: Sequence[float]) -> list[float]:
    """The mean score per game that each count stands for."""
    if len(counts) not in (3, 5) or not all(0 <= count < math.inf for count in counts):
        raise ValueError(f"expected three or five counts, none negative, not {list(counts)}")
    return [index / (len(counts) - 1) for index in range(len(counts))]


def mean_and_deviation(counts: Sequence[float], scores: Sequence[float]) -> tuple[float, float]:
    total = sum(counts)
    mean = sum(count * score for count, score in zip(counts, scores, strict=True)) / total
    squares = sum(count * (score - mean) ** 2 for count, score in zip(counts, scores, strict=True))
    return mean, math.sqrt(squares / total)


def estimate_elo(counts: Sequence[float]) -> Estimate:
    """Always finite, and never with an error of zero."""
    scores, total = scores_of(counts), sum(counts)
    if total == 0:
        raise ValueError("there are no results to estimate from")
    games_each = len(counts) // 2
    score, deviation = mean_and_deviation(counts, scores)
    centre, reach = score, Z95 * deviation / math.sqrt(total)
    lopsided = total - max(counts) < FEW or not reach < score < 1 - reach
    if lopsided:  # Agresti and Coull's remedy: imagine two more results at each extreme
        padded = [counts[0] + 2, *counts[1:-1], counts[-1] + 2]
        centre, deviation = mean_and_deviation(padded, scores)
        reach = Z95 * deviation / math.sqrt(total + 4)

    def bounded_elo(score: float) -> float:
        least = 0.25 / (total * games_each + 1)  # less than one draw would give
        return elo_of(min(max(score, least), 1 - least))

    elo = bounded_elo(score)
    low, high = min(bounded_elo(centre - reach), elo), max(bounded_elo(centre + reach), elo)
    per_game = NORMALIZED_ELO / math.sqrt(games_each)
    return Estimate(
        elo=elo,
        error=max(elo - low, high - elo) if lopsided else (high - low) / 2,
        low=low,
        high=high,
        los=NormalDist().cdf(Z95 * (centre - 0.5) / reach),
        normalized=per_game * (score - 0.5) / deviation,
        normalized_error=per_game * Z95 / math.sqrt(total),
    )
