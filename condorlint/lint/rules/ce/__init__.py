"""Mistakes that follow from what the package of HTCondor-CE does around a route."""
