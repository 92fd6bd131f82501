"""The engine's commands. Each module with an `app` adds its commands to `plyground`."""
