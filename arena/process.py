"""Child processes and their pipes. All that differs between POSIX and Windows is here.

Every wait has a deadline, and no child outlives this process, however it ends.
"""

import contextlib
import os
import queue
import re
import select
import shlex
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from time import perf_counter

WINDOWS = sys.platform == "win32"
CHUNK = 65536  # a whole pipe
KEPT_OUTPUT = 4 * CHUNK
KEPT_ERRORS = 2000
LONGEST_POLL = 3600.0


def split_command(text: str) -> list[str]:
    """The words of a command line. Backslashes in a Windows path stay."""
    try:
        words = shlex.split(text, posix=not WINDOWS)
    except ValueError as error:
        raise ValueError(f"cannot read the command {text!r}: {error}") from None
    return [word.strip('"') for word in words] if WINDOWS else words


def python_command(module: str) -> list[str]:
    """Runs `main` of one of our modules, whatever is in the child's folder."""
    home = str(Path(__file__).parent.parent)
    code = f"import sys; sys.path.append({home!r}); from {module} import main; main()"
    return [sys.executable, "-P", "-c", code]


def take_standard_streams() -> tuple[int, int]:
    """In a child: its pipes, moved where `print` and `input` cannot touch them."""
    pipes = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return pipes


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    class Family:
        """A job object, whose processes Windows ends when its last handle is closed."""

        group = None

        def __init__(self) -> None:
            self.kernel = ctypes.WinDLL("kernel32")
            self.kernel.CreateJobObjectW.restype = wintypes.HANDLE
            self.job = wintypes.HANDLE(self.kernel.CreateJobObjectW(None, None))
            limits = (ctypes.c_uint32 * 36)()  # a 64-bit JOBOBJECT_EXTENDED_LIMIT_INFORMATION
            limits[4] = 0x2000  # LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            self.kernel.SetInformationJobObject(self.job, 9, limits, ctypes.sizeof(limits))

        def adopt(self, child: subprocess.Popen[bytes]) -> None:
            self.kernel.AssignProcessToJobObject(self.job, wintypes.HANDLE(int(child._handle)))

        def end(self) -> None:
            self.kernel.CloseHandle(self.job)

else:

    class Family:
        """A process group, whose leader kills it as soon as a pipe from this process closes."""

        def __init__(self) -> None:
            script = "trap '' HUP INT TERM; read line; kill -9 0"
            self.guard = subprocess.Popen(
                ["/bin/sh", "-c", script],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            self.group = self.guard.pid

        def adopt(self, child: subprocess.Popen[bytes]) -> None:
            """The child was started in the group."""

        def end(self) -> None:
            self.guard.communicate()


class Child:
    """A process with pipes, which is killed together with all that it starts."""

    def __init__(
        self,
        command: Sequence[str],
        folder: str | None = None,
        environment: Mapping[str, str] | None = None,
        keep_errors: bool = True,
    ) -> None:
        self._family: Family | None = Family()
        self._lock = threading.Lock()
        try:
            self.popen = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, **environment} if environment else None,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if keep_errors else None,
                process_group=self._family.group,  # so Ctrl-C reaches only us
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except BaseException:
            self._family.end()
            raise
        self._family.adopt(self.popen)
        assert self.popen.stdin and self.popen.stdout
        self.input, self.output = self.popen.stdin, self.popen.stdout
        self._errors = b""
        self._listener = threading.Thread(target=self._keep_errors, daemon=True)
        if keep_errors:
            self._listener.start()

    def _keep_errors(self) -> None:
        assert self.popen.stderr
        with self.popen.stderr as stream:
            while chunk := os.read(stream.fileno(), CHUNK):
                self._errors = (self._errors + chunk)[-KEPT_ERRORS:]

    def kill(self) -> None:
        """Any thread may call this."""
        with self._lock:
            if self._family:
                self._family.end()
                self._family = None
        self.popen.kill()  # in case it has left the family
        self.popen.wait()

    def close(self, patience: float = 0.0) -> None:
        """Give the process this long to exit by itself, and kill it."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.popen.wait(patience)
        self.kill()
        for stream in (self.input, self.output):
            with contextlib.suppress(OSError):
                stream.close()

    def last_words(self) -> str:
        """After `close`: the end of its standard error."""
        if self._listener.is_alive():
            self._listener.join(1)
        return self._errors.decode(errors="replace").strip()


class PolledPipes:
    """Pipes that the system can wait on."""

    def __init__(self, child: Child) -> None:
        self.input, self.output = child.input.fileno(), child.output.fileno()
        os.set_blocking(self.input, False)
        self.readable = select.poll()
        self.readable.register(self.output, select.POLLIN)

    def write(self, data: bytes, deadline: float) -> None:
        while True:
            try:
                written = os.write(self.input, data)
            except BlockingIOError:
                writable = select.poll()
                writable.register(self.input, select.POLLOUT)
                if not writable.poll(1000 * min(max(deadline - perf_counter(), 0), LONGEST_POLL)):
                    raise TimeoutError from None
            except BrokenPipeError:
                raise EOFError from None
            else:
                if written == len(data):
                    return
                data = data[written:]

    def read(self, seconds: float) -> bytes | None:
        """What has arrived; None if nothing does in time; empty at the end."""
        return os.read(self.output, CHUNK) if self.readable.poll(1000 * seconds) else None

    def close(self) -> None:
        """The child owns the pipes."""


class ThreadedPipes:
    """The same for Windows, where only a thread can wait on a pipe."""

    def __init__(self, child: Child) -> None:
        self.outgoing: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.incoming = b""
        self.ended = False
        self.changed = threading.Condition()
        for target, stream in ((self._send, child.input), (self._receive, child.output)):
            threading.Thread(target=target, args=[os.dup(stream.fileno())], daemon=True).start()

    def _send(self, pipe: int) -> None:
        with contextlib.suppress(OSError), os.fdopen(pipe, "wb") as stream:
            while data := self.outgoing.get():
                stream.write(data)
                stream.flush()

    def _receive(self, pipe: int) -> None:
        while not self.ended:
            chunk = os.read(pipe, CHUNK)
            with self.changed:
                self.incoming, self.ended = (self.incoming + chunk)[-KEPT_OUTPUT:], not chunk
                self.changed.notify()
        os.close(pipe)

    def write(self, data: bytes, deadline: float) -> None:
        self.outgoing.put(data)

    def read(self, seconds: float) -> bytes | None:
        with self.changed:
            if not self.changed.wait_for(lambda: self.incoming or self.ended, seconds):
                return None
            chunk, self.incoming = self.incoming, b""
            return chunk

    def close(self) -> None:
        self.outgoing.put(b"")


Pipes: type[PolledPipes | ThreadedPipes] = ThreadedPipes if WINDOWS else PolledPipes


class Conversation(Child):
    """A child that answers questions in lines of text."""

    def __init__(
        self,
        command: Sequence[str],
        folder: str | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(command, folder, environment)
        self.pipes = Pipes(self)

    def tell(self, text: str, seconds: float = 1.0) -> None:
        self.pipes.write(text.encode(), perf_counter() + seconds)

    def ask(
        self, text: str, answer: re.Pattern[bytes], seconds: float
    ) -> tuple[re.Match[bytes], float]:
        """Send `text`, and return the match of `answer` in what follows, with the time it took.

        What is searched starts with a newline. Raises TimeoutError, or EOFError if the child ends.
        """
        pipes, heard, question = self.pipes, b"\n", text.encode()
        asked = now = perf_counter()
        deadline = asked + seconds
        pipes.write(question, deadline)
        while True:
            # A child is late only if a look that began after its deadline finds no answer.
            # If this process wakes late and the answer is there, the fault may be ours.
            looked, left = now, deadline - now
            chunk = pipes.read(0 if left < 0 else left if left < LONGEST_POLL else LONGEST_POLL)
            now = perf_counter()
            if chunk:
                line_start = heard.rfind(b"\n")
                heard += chunk
                if found := answer.search(heard, line_start):
                    return found, (now if now <= deadline else min(looked, deadline)) - asked
                if len(heard) > 2 * KEPT_OUTPUT:
                    heard = heard[-KEPT_OUTPUT:]
            elif chunk is not None:
                raise EOFError
            if left <= 0 or (chunk is None and now >= deadline):
                raise TimeoutError

    def close(self, patience: float = 0.0) -> None:
        self.pipes.close()
        super().close(patience)
