"""What a site means on an HTCondor-CE, where the package has a say before and after each route."""
