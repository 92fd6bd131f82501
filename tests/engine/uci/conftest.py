import queue

import pytest

from engine.uci.session import Session

PATIENCE = 60


class Gui:
    """Holds a conversation with the engine, in this process."""

    def __init__(self):
        self.output = queue.SimpleQueue()
        self.session = Session(lambda text: [self.output.put(line) for line in text.split("\n")])

    def send(self, *lines):
        for line in lines:
            self.session.handle(line)

    def until(self, start):
        """Every line up to and including the next that starts so."""
        lines = [self.output.get(timeout=PATIENCE)]
        while not lines[-1].startswith(start):
            lines.append(self.output.get(timeout=PATIENCE))
        return lines

    def tell(self, *lines):
        """What the engine says to some commands that start no search."""
        self.send(*lines, "isready")
        return self.until("readyok")[:-1]

    def search(self, *lines):
        """The fields of each `info` line with a score, and the move."""
        self.send(*lines)
        *said, last = self.until("bestmove")
        return [fields(line) for line in said if " score " in line], last.split()[1]

    def best(self, *lines):
        return self.search(*lines)[1]

    def stays_silent_about_bestmove(self, seconds=0.05):
        try:
            while not self.output.get(timeout=seconds).startswith("bestmove"):
                pass
        except queue.Empty:
            return True
        return False


def fields(line):
    head, _, pv = line.removeprefix("info ").replace("score ", "").partition(" pv ")
    words = head.split()
    return dict(zip(words[::2], map(int, words[1::2]), strict=True)) | {"pv": pv.split()}


@pytest.fixture
def gui():
    gui = Gui()
    yield gui
    gui.session.close()
