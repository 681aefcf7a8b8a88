"""What the package of HTCondor-CE does to a job, for a site that has no copy of its text."""
