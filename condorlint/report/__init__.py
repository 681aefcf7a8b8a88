"""Output formats. The only package that imports Rich."""
