"""Significant attributes, and the autoclusters that the schedd forms from them."""
