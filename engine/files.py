"""Reading users' text files, and writing files so that a failure loses nothing."""

import os
import tempfile
from pathlib import Path


def read_text(path: str | os.PathLike[str]) -> str:
    """A UTF-8 file's text, without a byte-order mark and with any line ending as a newline."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}, line {line}: this is not UTF-8 text; save it as UTF-8") from None


def write_whole(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace a file in one step, so that it holds either the old content or all of the new."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: its folder does not exist")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
        draft = Path(folder, target.name)
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
