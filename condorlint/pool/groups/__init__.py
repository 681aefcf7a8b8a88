"""Accounting groups: their tree, their quotas, and how surplus is shared."""
