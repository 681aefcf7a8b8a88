"""Readers for the files in which HTCondor's tools and their users keep ads, and a writer."""
