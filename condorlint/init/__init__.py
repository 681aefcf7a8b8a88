"""Writing a repository's first settings."""
