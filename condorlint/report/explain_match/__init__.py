"""The reports of `explain-match`."""
