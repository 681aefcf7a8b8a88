"""Lint HTCondor configuration and dry-run it, from the files alone."""

__version__ = "0.1.0"

__all__ = ["__version__"]
