"""Running a site's own policy tests."""
