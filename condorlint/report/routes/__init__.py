"""The reports of `routes`."""
