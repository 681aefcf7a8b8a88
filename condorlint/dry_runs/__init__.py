"""The dry-runs. Each has one result type, which holds all that any format of its command shows."""
