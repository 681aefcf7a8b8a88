"""Rules about macros: references, cycles and functions."""
