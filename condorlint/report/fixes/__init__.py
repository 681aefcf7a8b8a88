"""The reports of `check --diff`: the fixes that would be made."""
