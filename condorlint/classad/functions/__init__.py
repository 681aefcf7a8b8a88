"""The built-in functions: a module for each family, and `registry` to find them."""
