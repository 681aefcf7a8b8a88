"""Which files make a site: settings, discovery and revisions."""
