"""A site's side of each dry-run: the models of `pool`, set up from its configuration and ads."""
