"""The reports of `explain-access`."""
