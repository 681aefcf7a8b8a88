"""The report of `explain-policy`."""
