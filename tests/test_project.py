import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def test_imports_run_one_way():
    check = "from importlinter.cli import lint_imports as lint; exit(lint(no_cache=True))"
    done = subprocess.run([sys.executable, "-c", check], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for source in (ROOT / "ext").rglob("*.p[xy][dix]"):  # the linter does not read Cython
        assert not re.search(
            r"^\s*(from|c?import) (engine|arena)\b", source.read_text("utf-8"), re.M
        )


@pytest.mark.parametrize("page", list(filter(samples, PAGES)), ids=lambda page: page.name)
def test_the_samples_in_the_docs_run(page, tmp_path):
    code = "\n".join(samples(page))
    for extra in re.findall(r"<!-- needs (\w+) -->", page.read_text("utf-8")):
        pytest.importorskip(extra)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "sample.py").write_text(code, "utf-8")
    done = subprocess.run(
        [sys.executable, "sample.py"], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
