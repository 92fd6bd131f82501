"""What the commands of the arena print. These are imported only by the command that runs."""
