"""Which files are configuration, and which of them load together."""
