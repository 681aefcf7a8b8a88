"""What a change to a configuration does."""
