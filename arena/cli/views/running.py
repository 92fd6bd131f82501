"""Runs an event for a command, and shows its progress and its result."""

import contextlib
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from arena.cli.views.results import duel_lines, show_summary, standings_table
from arena.entry import ChangedError, enter, source_of
from arena.event import Event
from arena.export import check_target, export
from arena.record import FAULTS
from arena.runner import Runner
from arena.standings import Summary, summarise
from arena.store import GameRow, Store
from arena.workers import open_workers
from engine.cli.common import print_json

LIVE_SECONDS, LOG_SECONDS = 0.5, 10.0
FAULTS_SHOWN = 10
RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}


class Progress:
    """Live standings in a terminal, and a line now and then in a log."""

    def __init__(self, store: Store, event_id: int, as_json: bool) -> None:
        self.store, self.event_id, self.as_json = store, event_id, as_json
        self.event = store.event(event_id)
        self.console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self.is_live = self.console.is_terminal and not (as_json and sys.stdout.isatty())
        self.live = Live(
            console=self.console, auto_refresh=False, transient=True, redirect_stdout=False
        )
        self.started = time.monotonic()
        self.due = self.started + (0 if self.is_live else LOG_SECONDS)
        self.played = self.faults = 0

    def note(self, text: str) -> None:
        self.console.print(text, soft_wrap=True)

    def add(self, rows: Sequence[GameRow]) -> None:
        self.played += len(rows)
        if self.as_json:
            print("\n".join(map(game_line, rows)), flush=True)
        for row in [row for row in rows if row.termination in FAULTS]:
            self.faults += 1
            if self.faults <= FAULTS_SHOWN:
                culprit = row.second if row.forfeited_by else row.first
                cause = ascii(row.detail.rpartition("\n")[2])[1:-1][:200]
                self.note(f"Game {row.number}: {row.reason} by {culprit}: {cause}")
        if time.monotonic() >= self.due:
            self.show()

    def show(self) -> None:
        began = time.monotonic()
        summary = summarise(self.store, self.event_id, self.event)
        lines = [self.headline(summary), *duel_lines(summary)]
        if self.is_live:
            bar = ProgressBar(summary.info.planned, summary.info.games, width=40)
            table = standings_table(summary.standings[: max(self.console.height - 12, 2)])
            parts = (*map(Text, lines), table)
            self.live.update(
                Group(*parts) if self.event.sprt else Group(bar, "", *parts), refresh=True
            )
        else:
            leader = f"{summary.standings[0].name} leads"
            self.note("; ".join(lines if summary.duel else [*lines, leader]))
        pause = LIVE_SECONDS if self.is_live else LOG_SECONDS
        self.due = time.monotonic() + max(pause, 50 * (time.monotonic() - began))

    def headline(self, summary: Summary) -> str:
        info, rate = summary.info, self.played / max(time.monotonic() - self.started, 1e-3)
        if self.event.sprt or not rate:
            return f"{info.games} games"
        minutes, seconds = divmod(round(max(info.planned - info.games, 0) / rate), 60)
        return f"{info.games} of {info.planned} games, {minutes}:{seconds:02} left"


def game_line(row: GameRow) -> str:
    fields = {"game": row.number, "first": row.first, "second": row.second}
    ending = {"result": RESULTS[row.winner], "termination": row.termination, "reason": row.reason}
    return json.dumps(fields | ending)


def run_and_show(
    event: Event,
    file: Path | None,
    resume: bool,
    db: Path,
    pgn: Path | None,
    concurrency: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    if pgn:
        check_target(pgn, db)
    count = 1 if concurrency is None else concurrency
    with open_workers(count, scheduler) as workers, Store(db) as store:
        runner = Runner(store, event, workers)
        runner.check()
        try:
            event_id = enter(
                store, runner.event, source_of(file, store) if file else event.name, resume
            )
        except ChangedError as error:
            raise ValueError(f"{error} ({'--restart' if file else 'leave out --resume'})") from None
        progress = Progress(store, event_id, as_json)
        runner.on_games = progress.add
        stored = store.info(event_id).games
        resumed = f", resumed after {stored} games" if stored else ""
        progress.note(
            f"{event.name}: event {event_id} in {db}, seed {progress.event.seed}{resumed}"
        )
        if workers.size == 0:
            progress.note("The scheduler has no workers yet.")

        interrupted = False
        try:
            with progress.live if progress.is_live else contextlib.nullcontext():
                if progress.is_live:
                    progress.show()
                runner.run(event_id)
        except KeyboardInterrupt:
            interrupted = True
            workers.close()
            progress.note(f"Interrupted. To go on, run it again{'' if file else ' with --resume'}.")
        if pgn and (aside := export(store, event_id, pgn, "pgn")):
            progress.note(f"{pgn} held other games, which are now in {aside}")
        summary = summarise(store, event_id)
    if as_json:
        print_json(**summary.to_json())
    else:
        show_summary(summary)
    if interrupted:
        raise SystemExit(130)
