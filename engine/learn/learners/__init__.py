"""Evaluations that scikit-learn's classic learners draw from games. Needs the extra `learn`."""


class MissingExtra(ModuleNotFoundError, ValueError):
    """Also a ValueError, so that commands report it without a traceback."""


try:
    from engine.learn.learners.fitting import LEARNERS, Report, learn, named
    from engine.learn.learners.model import Model
    from engine.learn.learners.positions import Positions, from_games
    from engine.learn.learners.printing import tree_text
    from engine.learn.learners.solving import from_solver
    from engine.learn.learners.storage import load_model, save_model
except ModuleNotFoundError as error:
    raise MissingExtra(f"learning needs {error.name}: pip install 'plyground[learn]'") from None

__all__ = [
    "LEARNERS",
    "Model",
    "Positions",
    "Report",
    "from_games",
    "from_solver",
    "learn",
    "load_model",
    "named",
    "save_model",
    "tree_text",
]
