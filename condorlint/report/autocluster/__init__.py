"""The reports of `autocluster`."""
