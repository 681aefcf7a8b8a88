"""The reports of `explain-submit`."""
