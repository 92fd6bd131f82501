"""The tournament server: pages, an HTTP API and remote bots, over the arena and its store."""
