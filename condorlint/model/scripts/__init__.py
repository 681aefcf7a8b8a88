"""The site's routes and transforms."""
