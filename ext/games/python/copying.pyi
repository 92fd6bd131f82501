from collections.abc import Callable
from typing import Any

def copier(cls: type[Any]) -> Callable[[Any], Any]: ...
