"""Configuration that Jinja, ERB, EPP, Go or Terraform renders before HTCondor reads it."""
