"""Workers on a Dask cluster. Its scheduler runs a job again if a worker dies."""

import pickle
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import distributed

from arena.workers.base import Listener, T, Workers, run_job

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 2  # workers may join and leave at any time

dask: Any = distributed  # much of it has no type annotations


class Cluster(Workers):
    remote = True

    def __init__(self, address: str) -> None:
        try:
            # A client that is given a malformed address hangs when Python exits.
            dask.comm.resolve_address(address)
            self.client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise OSError(f"no Dask scheduler answers at {address}: {error}") from None
        self.executor = self.client.get_executor(pure=False)
        self.topic = f"plyground-{uuid.uuid4().hex}"
        self.listeners: dict[str, Listener] = {}
        self.client.subscribe_topic(self.topic, self._hear)
        self._count()

    def _count(self) -> None:
        self.size = sum(self.client.nthreads().values())
        self.counted_at = time.monotonic()

    @property
    def capacity(self) -> int:
        if time.monotonic() > self.counted_at + RECOUNT_SECONDS:
            self._count()
        return 2 * max(self.size, 1)

    def submit(
        self, job: Callable[..., T], *arguments: Any, on_report: Listener | None = None
    ) -> Future[T]:
        token = uuid.uuid4().hex if on_report else ""
        # Dask takes lists and tuples apart to look for its futures; a pickle passes untouched.
        packed = [a if isinstance(a, distributed.Future) else pickle.dumps(a) for a in arguments]
        if on_report:
            self.listeners[token] = on_report
        future: Future[T] = self.executor.submit(run_remotely, job, self.topic, token, *packed)
        future.add_done_callback(lambda _: self.listeners.pop(token, None))
        return future

    def share(self, value: Any) -> Any:
        # Not `scatter`, whose data dies with the worker that holds it.
        return self.client.submit(bytes, pickle.dumps(value), pure=False)

    def _hear(self, event: tuple[float, tuple[str, bytes]]) -> None:
        token, message = event[1]
        if listener := self.listeners.get(token):
            listener(pickle.loads(message))

    def close(self) -> None:
        self.executor.shutdown(wait=False)
        self.client.close()


def run_remotely(job: Callable[..., T], topic: str, token: str, *packed: bytes) -> T:
    def on_report(message: Any) -> None:
        dask.get_worker().log_event(topic, (token, pickle.dumps(message)))

    return run_job(job, map(pickle.loads, packed), on_report if token else None)
