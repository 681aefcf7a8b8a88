"""The site's definitions: which are in force, their values, and what their names mean."""
