"""The language server. It speaks the protocol, and asks the packages below it for every answer."""
