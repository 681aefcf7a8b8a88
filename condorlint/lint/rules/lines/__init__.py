"""Rules about lines that HTCondor reads, but not as they look."""
