"""Macros that fail, are written wrongly, or have no value."""
