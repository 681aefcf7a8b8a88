"""The reports of `explain-route`."""
