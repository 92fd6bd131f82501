import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from engine.loading import UserCodeError, load_class


def write(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.py").write_text(text)
    return folder


def test_neighbours_import_but_never_hide_our_packages(tmp_path):
    folder = write(
        tmp_path / "my games.v2",
        engine="raise SystemExit('hidden')",
        arena="raise SystemExit('hidden')",
        house_rules="LIMIT = 3",
        mine="import arena, engine.games, house_rules\nclass Mine:\n    limit = house_rules.LIMIT",
    )
    pickled = pickle.dumps(load_class(f"{folder}/mine.py:Mine")())
    worker = "import pickle, sys; print(pickle.load(sys.stdin.buffer).limit)"
    root = Path(engine.__file__).parent.parent
    done = subprocess.run(
        [sys.executable, "-c", worker], input=pickled, capture_output=True, cwd=root
    )
    assert done.stdout.strip() == b"3", done.stderr


def test_a_file_may_share_its_name_with_our_package(tmp_path):
    write(tmp_path, engine="from engine.games import Game\nclass Mine:\n    base = Game")
    assert load_class(f"{tmp_path}/engine.py:Mine").base.__name__ == "Game"


def test_two_users_keep_their_own_neighbours(tmp_path):
    agent = "import their_helpers\nclass Agent:\n    owner = their_helpers.OWNER"
    for name in ("ann", "bob"):
        write(tmp_path / name, agent=agent, their_helpers=f"OWNER = {name!r}")
        assert load_class(f"{tmp_path}/{name}/agent.py:Agent").owner == name


def test_a_file_runs_once(tmp_path, monkeypatch):
    write(tmp_path, once="class Once: pass")
    monkeypatch.chdir(tmp_path)
    assert load_class("once.py:Once") is load_class(f"{tmp_path}/once.py:Once")


def test_mistakes_name_their_cause(tmp_path):
    write(tmp_path, mine="class Mine: pass")
    with pytest.raises(FileNotFoundError, match=r"other\.py"):
        load_class(f"{tmp_path}/other.py:Mine")
    with pytest.raises(ValueError, match="no class Yours; it defines: Mine"):
        load_class(f"{tmp_path}/mine.py:Yours")
    with pytest.raises(ValueError, match=r"nim\.py:Nim"):
        load_class(f"{tmp_path}/mine.py")


def test_a_users_exception_shows_its_traceback(tmp_path, plyground):
    write(tmp_path, broken="int('three')")
    with pytest.raises(UserCodeError):
        load_class(f"{tmp_path}/broken.py:Game")
    assert 'broken.py", line 1' in plyground("check", "broken.py:Game").stderr
