"""The file that lets a fit go on after its last epoch."""

import io
import pickle
import zipfile
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from engine.learn.dataset import Dataset
from engine.learn.shards import read_training
from engine.support.writing import write_whole
from ext.learn.labels import SCORE

CHECKPOINT_VERSION = 2
DAMAGE = (RuntimeError, ValueError, TypeError, EOFError, pickle.UnpicklingError, zipfile.BadZipFile)


class Checkpoint(NamedTuple):
    identity: list[Any]
    """The settings, the encoding's name, the data's fingerprint and the starting network's."""
    history: list[tuple[Any, ...]]
    model: dict[str, Any]
    optimiser: dict[str, Any]


def write_state(path: Path, state: list[Any]) -> None:
    """`state` begins with a list, which begins with the format's version."""
    content = io.BytesIO()
    torch.save(state, content)
    write_whole(path, content.getvalue())


def read_state(path: Path, newest_version: int) -> list[Any]:
    try:
        with zipfile.ZipFile(path) as archive:  # PyTorch writes checksums, but never checks them
            if archive.testzip():
                raise zipfile.BadZipFile
        state: list[Any] = torch.load(path, "cpu", weights_only=True)
        (version, *_), _, *_ = state
        is_newer = version > newest_version
    except DAMAGE:
        raise damaged(path) from None
    if is_newer:
        raise ValueError(f"{path} has version {version}, from a newer Plyground than this one")
    return state


def damaged(path: Path) -> ValueError:
    return ValueError(f"{path} is damaged; delete it to fit from the start")


def save_checkpoint(path: Path, checkpoint: Checkpoint) -> None:
    identity, *states = checkpoint
    write_state(path, [[CHECKPOINT_VERSION, *identity], *states])


def load_checkpoint(path: Path, data: Dataset) -> Checkpoint:
    (version, *identity), *states = read_state(path, CHECKPOINT_VERSION)
    if len(states) != len(Checkpoint._fields) - 1:
        raise damaged(path)
    checkpoint = Checkpoint(identity, *states)
    return from_version_1(checkpoint, data) if version == 1 else checkpoint


def from_version_1(checkpoint: Checkpoint, data: Dataset) -> Checkpoint:
    """It knew its data by the rows' count and scores, and its buckets shared no layer.

    Chess had fewer planes. The weights of the added ones begin at zero.
    """
    (settings, encoding, known), _, model, optimiser = checkpoint
    tables = filter(len, data.mapper(partial(read_training, only_quiet=False), data.paths))
    sizes = [(len(rows), int(rows[:, SCORE].sum())) for rows in tables]
    is_same = known == [sum(column) for column in zip(*sizes, strict=True)]
    model["classical_weights"] = model.pop("trusts")
    planes = data.encoding.planes - len(model["shared_inputs"]) if is_same else 0
    paddings = {  # for the optimiser's first two parameters, from the last dimension back
        "own_inputs": (0, 0, 0, 64 * planes, 0, int(settings["buckets"] > 1)),
        "shared_inputs": (0, 0, 0, 0, 0, planes),
    }
    for number, (layer, padding) in enumerate(paddings.items()):
        moments = optimiser["state"][number]
        for owner, name in (model, layer), (moments, "exp_avg"), (moments, "exp_avg_sq"):
            owner[name] = torch.nn.functional.pad(owner[name], padding)
    return checkpoint._replace(
        identity=[settings, encoding, data.fingerprint if is_same else known, None]
    )
