"""The report of `groups`."""
