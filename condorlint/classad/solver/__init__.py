"""Satisfiability: is there an ad for which some expressions are true and others are not? See `solver`."""
