"""The reports of `rule`."""
