"""PCRE2 pattern syntax, checked and rewritten for the `regex` module."""
