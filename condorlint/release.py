"""The version of condorlint."""

VERSION = "0.2.0"
