"""The reports of `eval`."""
