"""`plyground train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import Scheduler
from engine.cli.common import JsonOption
from engine.support.extras import needs_extra

app = typer.Typer()

TEACHER = "What labels the positions: alphabeta:depth=6, or an engine as in uci:stockfish:depth=1."
CLASSICAL = "Fit the weights of the classical chess evaluation, and no network."
NETWORK_OPTIONS = (
    "epochs width buckets hybrid batch rate decay start memory device calibration_games"
)
TEACHER_OPTIONS = (
    "games teacher lines random_lines skip epochs buckets hybrid batch rate decay memory "
    "device classical calibration_games"
)
LABEL_OPTIONS = ["teacher", "lines", "random_lines", "skip"]
CALIBRATION = "Quick games that fit a chess network's win rates; 0 for none."
CPU_TIME = "Count the CPU time of all workers together, as on a busy machine."


def alone(help: str, *names: str) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Self-play")


def data(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="Generating")


def fit(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="Fitting")


def changed_options(context: typer.Context, names: list[str]) -> list[str]:
    """Those of them that are not at their defaults."""
    options = (option for option in context.command.params if option.name in names)
    return [o.opts[0] for o in options if context.params[str(o.name)] != o.default]


@app.command()
def train(
    context: typer.Context,
    game: Annotated[str, typer.Argument(help="With --self-play, any game for two.")],
    folder: Annotated[Path, typer.Option(help="For the data and the results.")] = Path("training"),
    self_play: Annotated[bool, alone("Learn with no teacher.", "--self-play")] = False,
    minutes: Annotated[float, alone("How long this run trains for.")] = 10,
    cpu_time: Annotated[bool, alone(CPU_TIME, "--cpu-time")] = False,
    games: Annotated[int, data("How many the folder should hold; 0 for those it has.")] = 5000,
    teacher: Annotated[str, data(TEACHER)] = "alphabeta:depth=6",
    lines: Annotated[int, data("Moves labelled in each position.")] = 8,
    random_lines: Annotated[bool, data("Draw those moves at random, which is quicker.")] = False,
    skip: Annotated[int, data("Depth of the quick play between those positions.")] = 3,
    concurrency: Annotated[int, data("How many processes to use.")] = 1,
    scheduler: Scheduler = None,
    epochs: Annotated[int, fit("Passes over the data; 0 only generates.")] = 10,
    width: Annotated[int, fit("Neurons for each player, a multiple of 64.")] = 128,
    buckets: Annotated[int, fit("Sets of input weights: up to 8 in chess, by the king.")] = 1,
    hybrid: Annotated[bool, fit("Learn only what the game's own estimate misses.")] = True,
    batch: Annotated[int, fit("Positions in a step.")] = 4096,
    rate: Annotated[float, fit("The highest learning rate.")] = 0.003,
    decay: Annotated[float, fit("Weight decay; more suits less data.")] = 0.3,
    start: Annotated[Path | None, fit("A network to go on from, of this size or less.")] = None,
    memory: Annotated[int, fit("Megabytes of positions to hold at a time.")] = 2048,
    device: Annotated[str | None, fit("cpu or cuda; by default a GPU if there is one.")] = None,
    calibration_games: Annotated[int, fit(CALIBRATION)] = 1000,
    classical: Annotated[bool, fit(CLASSICAL)] = False,
    seed: Annotated[int, typer.Option(help="Fixes the games and the fit.")] = 0,
    json: JsonOption = False,
) -> None:
    """Train a network, by self-play or from a teacher's labels.

    Run it again to resume.
    """
    if self_play:
        if unused := changed_options(context, TEACHER_OPTIONS.split()):
            raise ValueError(
                f"--self-play needs no such settings, so leave out {', '.join(unused)}"
            )
        options = {"start": start, "seed": seed, "counts_cpu": cpu_time}
        if getattr(context.get_parameter_source("width"), "name", "") != "DEFAULT":
            options["width"] = width
        train_alone(game, folder, minutes, options, concurrency, scheduler, json)
        return
    if unused := changed_options(context, ["minutes", "cpu_time"]):
        raise ValueError(f"add --self-play, or leave out {', '.join(unused)}")

    from arena.agents import parse_agent
    from arena.cli.views.learning import note, show_epoch, show_generation
    from arena.training.generation import Labelling, generate
    from arena.workers import open_workers
    from engine.games import new_game

    if classical and (unused := changed_options(context, NETWORK_OPTIONS.split())):
        raise ValueError(f"--classical fits no network, so leave out {', '.join(unused)}")
    if epochs == 0 and (unused := changed_options(context, NETWORK_OPTIONS.split()[1:])):
        note(f"--epochs 0 fits nothing, so this run does not use {', '.join(unused)}.")
    if games == 0 and (unused := changed_options(context, LABEL_OPTIONS)):
        note(f"--games 0 plays no games, so this run does not use {', '.join(unused)}.")
    if not new_game(game).uses_fen and changed_options(context, ["calibration_games"]):
        raise ValueError("only a chess network is calibrated, so leave out --calibration-games")
    game = new_game(game).spec
    labelling = Labelling(game, parse_agent(teacher), lines, skip, seed, random_lines)
    # Whatever would stop the fit must be found before hours go into games.
    if classical:
        from arena.training.classical import check_classical

        check_classical(new_game(game))
    if fits_network := epochs != 0 and not classical:
        with needs_extra("train", "fitting"):
            from arena.training.course import Course, Settings
        settings = Settings(width, buckets, hybrid, epochs, batch, rate, decay, seed)
        course = Course(
            game,
            folder,
            settings,
            device,
            start=start,
            memory_mb=memory,
            calibration_games=calibration_games,
        )

    if games and any(folder.glob("data/*.npz")):
        note(f"The games in {folder} are kept; --lines, --skip and --seed apply only to new ones.")
    with open_workers(concurrency, scheduler) as workers:
        show_generation(generate(labelling, games, folder / "data", workers), games, json)
    if classical:
        from arena.training.classical import fit_classical

        note(f"Wrote {fit_classical(folder, seed)}")
    elif fits_network:
        if course.calibration:
            note(f"After the fit, {calibration_games:,} quick games will calibrate the network.")
        for epoch in course.run(concurrency):
            show_epoch(json, **epoch._asdict())
        note(f"Wrote {course.network_file}; try it with alphabeta:network={course.network_file}")


def train_alone(
    game: str,
    folder: Path,
    minutes: float,
    options: dict[str, Any],
    concurrency: int,
    scheduler: str | None,
    json: bool,
) -> None:
    from arena.workers import open_workers

    with needs_extra("train", "fitting"):
        from arena.cli.views.self_play import show_self_play
        from arena.training.self_play import SelfPlayCourse

    with open_workers(concurrency, scheduler) as workers:
        show_self_play(SelfPlayCourse(game, folder, minutes, **options), workers, json)
