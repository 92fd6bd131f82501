"""Doing one last thing, however the person leaves."""

import contextlib
import signal
from collections.abc import Callable, Iterator

SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextlib.contextmanager
def before_leaving(last_thing: Callable[[], None]) -> Iterator[None]:
    """Treats a closed window as Ctrl-C. That sends several signals, so only the first counts."""
    leaving = False

    def interrupt(*_: object) -> None:
        nonlocal leaving
        if not leaving:
            leaving = True
            raise KeyboardInterrupt

    usual = {number: signal.signal(number, interrupt) for number in SIGNALS}
    try:
        try:
            yield
        finally:
            leaving = True
    finally:
        last_thing()
        for number, handler in usual.items():
            signal.signal(number, handler)
