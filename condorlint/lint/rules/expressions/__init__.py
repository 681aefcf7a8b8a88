"""Rules about ClassAd expressions, wherever they are."""
