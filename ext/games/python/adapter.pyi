from collections.abc import Callable
from typing import Any

from ext.games.base import Game

class Methods:
    def __init__(
        self,
        copy: Callable[[Any], Any],
        undo: Callable[[Any, Any], Any] | None,
        has_key: bool,
        choose_scale: Callable[[], float] | None,
    ) -> None: ...

class Adapter(Game):
    def set_up(self, state: Any, methods: Methods) -> None: ...
    @property
    def state(self) -> Any: ...
    def raw_evaluation(self) -> Any: ...
