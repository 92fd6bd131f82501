"""The HTTP API of docs/api.md. A plain `def` runs in a thread, and an `async def` in the loop."""
