"""Differences between two sites, and users' policy tests."""
