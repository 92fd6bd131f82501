"""A quantised network that evaluates positions, and its file. Neither needs PyTorch."""

import importlib
import json
import os
import struct
import sys
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Self

from engine.games.inputs import reader_for
from engine.games.win_rates import WinRates
from engine.support.writing import write_output
from ext.games.base import Game
from ext.games.encoding import Encoding
from ext.learn.architecture import Architecture as Architecture
from ext.learn.inference import Weights
from ext.learn.inputs import InputReader
from ext.learn.kernel import usable_kernels

KERNELS = usable_kernels()
"""The builds of the arithmetic that this processor can run, the fastest first."""

MAGIC = b"PLYGROUND-NNUE\n"
VERSION = 3  # before 3 there are no win rates, and before 2 an encoding has no `inputs`
PREFIX = struct.Struct(f"<{len(MAGIC)}sHI")  # then the version, and the CRC-32 of all the rest
LARGEST_FILE = 300 * 2**20


class Network(Weights):
    """An evaluator for `Engine(evaluator=...)`.

    `numbers` holds the 16-bit weights of the architecture's layers, and `notes` says where they
    came from. A chess network has `win_rates` once it is calibrated.
    """

    def __init__(
        self, architecture: Architecture, numbers: bytes, notes: str = "", kernel: str = KERNELS[0]
    ) -> None:
        if kernel not in KERNELS:
            raise ValueError(f"this processor runs the kernels {', '.join(KERNELS)}, not {kernel}")
        loops = importlib.import_module(f"ext.learn.{kernel}").Loops()
        super().__init__(architecture, memoryview(numbers).cast("h"), loops)
        self.notes = notes
        self.win_rates: WinRates | None = None

    def reader_for(self, game: Game) -> InputReader:
        return reader_for(self.encoding, game)

    def evaluate(self, game: Game) -> int:
        """The estimate for the player to move. For many, `attach(game).evaluate` is quicker."""
        return self.attach(game).evaluate(game)

    def __reduce__(self) -> tuple[object, ...]:
        return Network, (self.architecture, self.to_bytes(), self.notes), vars(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_output(path, self.file_content())

    def file_content(self) -> bytes:
        header = json.dumps([*self.architecture, self.notes, self.win_rates])
        body = zlib.compress(header.encode() + b"\n" + self.to_bytes())
        return PREFIX.pack(MAGIC, VERSION, zlib.crc32(body)) + body

    @classmethod
    def load(cls, path: str | os.PathLike[str], kernel: str = KERNELS[0]) -> Self:
        with Path(path).open("rb") as file:
            content = file.read(len(MAGIC))
            if content == MAGIC:
                content += file.read(LARGEST_FILE)
        return cls.from_content(content, path, kernel)

    @classmethod
    def from_content(cls, content: bytes, path: object, kernel: str = KERNELS[0]) -> Self:
        """`path` names it in errors."""
        version, body = checked_body(content, path)
        try:
            header, numbers = zlib.decompressobj().decompress(body, LARGEST_FILE).split(b"\n", 1)
            fields = json.loads(header)
            if version < 3:
                fields = [*fields, None]
            encoding, *sizes, notes, win_rates = fields
            if not all(isinstance(part, int | str) for part in encoding):
                raise ValueError("its encoding is damaged")
            network = cls(Architecture(Encoding(*encoding), *sizes), numbers, notes, kernel)
            if win_rates is not None:
                network.win_rates = WinRates._make(win_rates)
                network.win_rates.check()
        except (ValueError, TypeError, RecursionError, zlib.error) as error:
            raise ValueError(f"{path} cannot be used as a network: {error}") from None
        return network


def checked_body(content: bytes, path: object) -> tuple[int, bytes]:
    """The format's version, and what follows the prefix."""
    prefix, body = content[: PREFIX.size], content[PREFIX.size :]
    if len(prefix) < PREFIX.size or not prefix.startswith(MAGIC):
        raise ValueError(f"{path} is not a Plyground network; `plyground train` makes one")
    _, version, checksum = PREFIX.unpack(prefix)
    if not 1 <= version <= VERSION:
        raise ValueError(
            f"{path} is a network of version {version}; this program reads 1 to {VERSION}"
        )
    if zlib.crc32(body) != checksum:
        raise ValueError(f"{path} is damaged: its checksum does not match")
    return version, body


def network_beside(cls: type, name: str) -> Network:
    """A class's own network, whose path is from the folder of the class's file."""
    module_file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    path = Path(module_file or "here").parent / Path(name).expanduser()
    if not path.is_file():
        raise ValueError(f"{cls.__name__}.network names {path}, but there is no such file")
    return network_as_of(path.absolute(), path.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def network_as_of(path: Path, modified: int) -> Network:
    return Network.load(path)
