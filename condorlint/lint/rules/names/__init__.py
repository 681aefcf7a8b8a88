"""Names that HTCondor does not read, and lists that disagree with their definitions."""
