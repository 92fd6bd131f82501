"""The adapter that lets the compiled searches play a game written in plain Python."""
