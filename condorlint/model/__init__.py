"""What a site means. Rules, dry-runs and `diff` all read it here; each fact is worked out once."""
