"""Questions that rules ask about a site, each answered once."""
