"""The reports of `init`."""
