"""Plays games for a teacher to label, a shard to each job, on any of the arena's workers."""

import uuid
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

from arena.agents import AgentSpec
from arena.event import new_match
from arena.runner import file_bundle
from arena.runner.resolve import with_digests
from arena.training.starts import random_start
from arena.training.teachers import Lines, Teacher, open_teacher
from arena.workers import Workers
from engine.budget import Budget
from engine.games import Game, new_game
from engine.learn.evaluators import Evaluator
from engine.learn.shards import (
    Summary,
    Walk,
    continues,
    encoding_of,
    pack,
    shard_path,
    shards_in,
    summarise,
)
from engine.search import Engine
from engine.support.specs import format_spec
from engine.support.writing import output_file

SHARD_GAMES = 500
MOST_GAMES = SHARD_GAMES * 10**6
LONGEST_GAME = 160
LONGEST_SHUFFLE = 24  # plies without progress, by the game's halfmove clock
DECISIVE = 700
# Each game draws how much chance there is in choosing a line, and how much more for each point
# of a lead. A leader that errs keeps the game close, where labels say the most.
NOISES = (3, 8, 15, 30)
LEAD_NOISE = (0.1, 0.3, 0.6, 1.0)


@dataclass(frozen=True)
class Labelling:
    game: str
    teacher: AgentSpec
    lines: int = 8
    """The moves that are labelled in each position. A search finds several for little more."""
    skip: int = 3
    """The plies of quick play between questions, since neighbouring positions teach the same."""
    seed: int = 0
    random_lines: bool = False
    """Label moves that are drawn at random, so that the teacher need not look at the others."""

    def __post_init__(self) -> None:
        if not 1 <= self.lines <= 256 or not 0 <= self.skip <= 8:
            raise ValueError("lines must be from 1 to 256, and skip from 0 to 8")
        if self.teacher.limits.clock is not None:
            raise ValueError("a teacher has no clock; give it a depth, nodes or a move time")

    @property
    def signature(self) -> str:
        """The teacher, with all that decides its labels."""
        spec = self.teacher
        limits = {key: getattr(spec.limits, key) for key in ("depth", "nodes", "move_time")}
        options = {key: value for key, value in limits.items() if value} | spec.options
        if spec.digests:
            options["build"] = f"x{zlib.crc32(str(sorted(spec.digests.values())).encode()):08x}"
        return format_spec(spec.name if spec.command else spec.kind, dict(sorted(options.items())))


def generate(labelling: Labelling, games: int, folder: Path, workers: Workers) -> Iterator[Summary]:
    """Bring `folder` up to so many games, yielding each shard. Those that are there are kept."""
    if not 0 <= games <= MOST_GAMES:
        raise ValueError(f"games must be from 0 to {MOST_GAMES}, not {games}")
    event = (
        with_digests(new_match(labelling.teacher, labelling.teacher, labelling.game))
        if games
        else None
    )
    if event:
        labelling = replace(
            labelling, teacher=replace(labelling.teacher, digests=event.agents[0].digests)
        )
    stored = {path: summarise(path) for path in shards_in(folder)}
    check_alike(stored.values(), labelling, folder, adding=games > 0)
    missing = []
    for number, first in enumerate(range(0, games, SHARD_GAMES)):
        path, size = shard_path(folder, number), min(SHARD_GAMES, games - first)
        if path not in stored or stored[path].games < size:
            stored.pop(path, None)
            missing.append((number, size))
    yield from stored.values()
    bundle = file_bundle.pack(event, uuid.uuid4().hex) if event and workers.remote else None
    for number, content in workers.results(play_shard, missing, labelling, bundle):
        folder.mkdir(parents=True, exist_ok=True)
        with output_file(shard_path(folder, number), continues) as file:
            file.write(content)
        yield summarise(shard_path(folder, number))


def check_alike(
    stored: Iterable[Summary], labelling: Labelling, folder: Path, adding: bool
) -> None:
    encoding = encoding_of(new_game(labelling.game))
    for game, teacher in {(shard.game, shard.teacher) for shard in stored}:
        if encoding_of(new_game(game)) != encoding:
            raise ValueError(f"{folder} holds games of {game}; use another for {labelling.game}")
        if adding and teacher != labelling.signature:
            raise ValueError(
                f"{folder} was labelled by {teacher}, and not {labelling.signature}; "
                "use the same teacher, another folder, or --games 0 to fit on what is there"
            )


def play_shard(
    shard: tuple[int, int], labelling: Labelling, bundle: file_bundle.Bundle | None
) -> tuple[int, bytes]:
    """On a cluster, `bundle` has the files that the teacher needs."""
    if bundle is None:
        return shard[0], label_games(*shard, labelling, labelling.teacher)
    with file_bundle.unpacked(bundle) as local:
        return shard[0], label_games(*shard, labelling, local.agent(labelling.teacher))


def label_games(number: int, games: int, labelling: Labelling, spec: AgentSpec) -> bytes:
    chance, starts, walks = Random(f"{labelling.seed} {number}"), [], []
    quick = Engine(table_mb=1 / 16, evaluator=Evaluator())
    with open_teacher(spec, new_game(labelling.game), labelling.lines) as teacher:
        for _ in range(games):
            game = random_start(labelling.game, chance, teacher.knows_chess960)
            starts.append(game.position)
            walks.append(play_game(game, labelling, teacher, quick, chance))
    return pack(labelling.game, starts, walks, labelling.signature)


def play_game(
    game: Game, labelling: Labelling, teacher: Teacher, quick: Engine, chance: Random
) -> Walk:
    walk, noise, lead_noise = Walk(game), chance.choice(NOISES), chance.choice(LEAD_NOISE)
    # At depth 1 a score is just the teacher's estimate of the position where its line ends.
    is_static = labelling.teacher.limits.depth == 1
    was_decisive = False
    while is_instructive(game):
        only = None
        if labelling.random_lines:
            only = walk.draw_moves(labelling.lines, chance.getrandbits(64))
        lines = teacher.best_lines(game, only)
        if not lines:
            raise ValueError(f"the teacher gave no score with a line of play for {game.position}")
        best = lines[0][0]
        for score, line in with_choice_last(lines, noise + lead_noise * max(0, best - 50), chance):
            walk.label(line, score, is_static)
        if was_decisive and abs(best) > DECISIVE:
            break
        was_decisive = abs(best) > DECISIVE
        walk.follow()
        if labelling.skip:
            walk.skip(quick_line(game, quick, labelling.skip))
    return walk


def quick_line(game: Game, quick: Engine, depth: int) -> list[Any]:
    """It leaves the leader to move, who then makes the careless choice."""
    result = quick.search(game, Budget(depth=depth))
    line = result.pv[: depth + 1]
    return line[:-1] if len(line) % 2 == (result.score > 0) else line


def is_instructive(game: Game) -> bool:
    is_stuck = game.halfmove_clock >= LONGEST_SHUFFLE
    return game.ply < LONGEST_GAME and not is_stuck and game.outcome() is None


def with_choice_last(lines: Lines, spread: float, chance: Random) -> Lines:
    chosen = max(lines, key=lambda line: line[0] + spread * chance.expovariate(1))
    return [*(line for line in lines if line is not chosen), chosen]
