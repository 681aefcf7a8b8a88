"""Rewriting old routes and transforms in the new syntax, and comparing the result with them."""
