"""Reading the variables of templates."""
