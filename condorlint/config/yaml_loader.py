"""The loader for all YAML that condorlint reads."""

from __future__ import annotations

from yaml._yaml import CParser
from yaml.composer import Composer
from yaml.constructor import SafeConstructor
from yaml.resolver import Resolver


class SafeYamlLoader(Composer, CParser, SafeConstructor, Resolver):
    """Parses with libyaml, as Ansible does. Its own composer would crash on deep nesting, and not raise."""

    def __init__(self, text: str) -> None:
        CParser.__init__(self, text)
        Composer.__init__(self)
        SafeConstructor.__init__(self)
        Resolver.__init__(self)
