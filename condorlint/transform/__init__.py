"""The transform language, shared by routes and job transforms."""
