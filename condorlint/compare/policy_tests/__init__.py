"""A site's own assertions about its policy: the `*.condortest.toml` files."""
