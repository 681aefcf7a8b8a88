"""Rules about the statements of routes, router transforms and job transforms."""
