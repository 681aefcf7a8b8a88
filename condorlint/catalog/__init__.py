"""Facts about HTCondor, by version."""
