"""The report of a command that could not answer. Its result is the message."""
