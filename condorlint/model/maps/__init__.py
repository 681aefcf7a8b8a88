"""What is wrong in a site's map files."""
