"""Starts each game when its players are free: a bot has one game at a time, and so has a core."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from arena.event import Event
from arena.formats import BLOCK
from arena.jobs import Order
from arena.workers import Processes, Threads, Workers
from arena.workers.base import Listener, T


class Booking(NamedTuple):
    bots: frozenset[str]
    cores: int
    start: Callable[[], Future[Any]]
    result: Future[Any]


class Hall:
    """Shared by all the server's tournaments. The earliest booking that can start does."""

    def __init__(self, cores: int) -> None:
        self.cores = self.free_cores = cores
        self.busy: set[str] = set()
        self.waiting: list[Booking] = []
        self.lock = threading.Lock()

    def book(self, booking: Booking) -> None:
        with self.lock:
            if not self._fits(booking):
                self.waiting.append(booking)
                return
            self._seat(booking)
        self._start(booking)

    def _fits(self, booking: Booking) -> bool:
        return booking.cores <= self.free_cores and self.busy.isdisjoint(booking.bots)

    def _seat(self, booking: Booking) -> bool:
        """False if it has been cancelled."""
        if not booking.result.set_running_or_notify_cancel():
            return False
        self.busy |= booking.bots
        self.free_cores -= booking.cores
        return True

    def _start(self, booking: Booking) -> None:
        try:
            job = booking.start()
        except RuntimeError as error:  # its workers have just been closed
            job = Future()
            job.set_exception(error)
        job.add_done_callback(partial(self._leave, booking))

    def _leave(self, booking: Booking, job: Future[Any]) -> None:
        with self.lock:
            self.busy -= booking.bots
            self.free_cores += booking.cores
            seated: list[Booking] = []
            waiting, self.waiting = self.waiting, []
            for other in waiting:
                if not self._fits(other):
                    self.waiting.append(other)
                elif self._seat(other):
                    seated.append(other)
        try:
            booking.result.set_result(job.result())
        except BaseException as error:
            booking.result.set_exception(error)
        for other in seated:
            self._start(other)


class SeatedWorkers(Workers):
    """One tournament's workers: threads if it has bots, whose sockets are in this process."""

    def __init__(self, hall: Hall, event: Event) -> None:
        self.hall = hall
        self.bots = {agent.name for agent in event.agents if agent.kind == "remote"}
        self.size = hall.cores + len(self.bots)
        self.workers = Threads(self.size) if self.bots else Processes(self.size)

    @property
    def capacity(self) -> int:
        """The schedule lists a pairing's games together, so a free bot's next may be far ahead."""
        return 2 * self.hall.cores + BLOCK * len(self.bots)

    def submit(
        self, job: Callable[..., T], *arguments: Any, on_report: Listener | None = None
    ) -> Future[T]:
        order: Order = arguments[0]
        if not order.fixtures:  # it only tries the agents
            return self.workers.submit(job, *arguments)
        if self.bots:  # the runner hands in the rest of a batch again
            order = replace(order, fixtures=order.fixtures[:1])
        players = {order.fixtures[0].first, order.fixtures[0].second}
        bots = frozenset(players & self.bots)
        thinks_here = not bots or any(order.agents[n].kind != "random" for n in players - bots)
        start = partial(self.workers.submit, job, order, *arguments[1:], on_report=on_report)
        booking = Booking(bots, int(thinks_here), start, Future())
        self.hall.book(booking)
        return booking.result

    def close(self) -> None:
        self.workers.close()
