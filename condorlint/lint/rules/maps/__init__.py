"""Certificate maps, their includes, and user maps."""
