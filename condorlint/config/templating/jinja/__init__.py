"""Evaluating a Jinja template with its variables, as far as they are known. Only this imports Jinja2."""
