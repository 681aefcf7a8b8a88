"""Running ads through the daemons of a site."""
