"""The site's ClassAd expressions, with the ads that each one sees."""
