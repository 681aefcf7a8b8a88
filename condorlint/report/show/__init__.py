"""The reports of `show`."""
