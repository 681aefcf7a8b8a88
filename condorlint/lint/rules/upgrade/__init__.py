"""What a version of HTCondor removed, discourages or reads differently."""
