"""The disk, files, spans, and text that remembers where each piece came from."""
