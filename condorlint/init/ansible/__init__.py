"""Proposing the sites of an Ansible repository, from its inventory, playbooks and roles."""
