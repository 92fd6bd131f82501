"""Events and their games in SQLite."""

from arena.store.database import StoreError
from arena.store.rows import EventInfo, GameRow, StoredGame
from arena.store.store import Store

__all__ = ["EventInfo", "GameRow", "Store", "StoreError", "StoredGame"]
