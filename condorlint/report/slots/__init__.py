"""The report of `slots`."""
