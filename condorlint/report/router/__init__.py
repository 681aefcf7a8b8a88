"""What the reports about the job router share."""
