import importlib
import pkgutil
import re

import pytest

import condorlint
from condorlint.source.lazy_patterns import lazy_pattern


def test_it_matches_as_a_compiled_pattern_does():
    word = lazy_pattern("[a-z]+", re.IGNORECASE)
    assert word.findall("One, two") == ["One", "two"]
    assert word.findall("3") == []


def test_it_is_compiled_only_when_used():
    broken = lazy_pattern("(")
    assert broken.pattern == "("
    with pytest.raises(re.error):
        broken.search("")


def test_every_pattern_of_the_package_compiles():
    names = (each.name for each in pkgutil.walk_packages(condorlint.__path__, "condorlint."))
    modules = [importlib.import_module(name) for name in names if name != "condorlint.__main__"]
    kind = type(lazy_pattern(""))
    patterns = [each for module in modules for each in vars(module).values() if isinstance(each, kind)]
    assert patterns
    assert all(each.groups >= 0 for each in patterns)
