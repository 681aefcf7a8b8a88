"""Settings, finding and grouping files, and sites."""
