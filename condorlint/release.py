"""The version of condorlint."""

VERSION = "0.1.0"
