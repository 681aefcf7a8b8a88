"""Differential fuzzers: they put generated input to condorlint and to real HTCondor."""
