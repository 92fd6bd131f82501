import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

EXAMPLES = Path(__file__).parents[3] / "examples" / "reasoning"


@pytest.fixture(scope="module")
def example():
    """Gives what an example script defines."""
    return lambda name: SimpleNamespace(**runpy.run_path(str(EXAMPLES / f"{name}.py")))
