"""Configuration inside other files: YAML, shell scripts, Dockerfiles and Terraform."""
