"""Findings, rules, suppressions, baselines and fixes."""
