from typing import Any

class Budget:
    def __init__(
        self,
        *,
        time: float | None = None,
        clock: float | None = None,
        increment: float = 0.0,
        moves_to_go: int | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        memory_mb: float | None = None,
        paused: bool = False,
    ) -> None: ...
    time: float | None
    clock: float | None
    increment: float
    moves_to_go: int | None
    depth: int | None
    nodes: int | None
    memory_mb: float | None
    def stop(self) -> None: ...
    def resume(self) -> None: ...
    @property
    def stopped(self) -> bool: ...
    @property
    def paused(self) -> bool: ...
    @property
    def limits(self) -> dict[str, Any]: ...
