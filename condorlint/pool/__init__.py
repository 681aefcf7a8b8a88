"""What the daemons would do, with the reasons."""
