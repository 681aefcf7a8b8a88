"""What stands at a place in a file, and what could: the questions that an editor asks."""
