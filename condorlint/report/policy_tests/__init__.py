"""The reports of `test`."""
