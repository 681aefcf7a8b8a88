"""The names that one job's own expressions add to the schedd's list of significant attributes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.classad.parser import ParseError, expression_of
from condorlint.classad.tree import Scope
from condorlint.pool.autocluster.mentions import Mention, MentionRole, mentions, unparsable_labels


class AddedAttribute(NamedTuple):
    mention: Mention
    listed: str  # the attribute of the base list that leads to it

    @property
    def name(self) -> str:
        return self.mention.name


class JobAttributeList(NamedTuple):
    all: list[AddedAttribute]  # every way in which a name is reached, names of the base list included
    added: dict[str, AddedAttribute]  # the first way in which each name is reached, by lower-case name
    looked_up: set[str]  # the attributes on which the result depends
    unknowns: list[str]  # the labels of the unknown text that could add more


def expand_attribute_list(base: Mapping[str, str], job: Ad, version: Version) -> JobAttributeList:
    """Return the names that the job's expressions add to `base`, the schedd's list by lower-case name.

    No knob removes a name that is added here.
    """
    additions = []
    looked_up = set()
    unknowns = []
    for key, listed in base.items():
        text = job.text(key)
        if text is None:
            continue
        try:
            result = mentions(expression_of(text, version), job, version)
        except ParseError:
            unknowns += unparsable_labels(listed, text)
            continue
        unknowns += result.unknowns
        looked_up |= {each.key for each in result.found if each.node.scope is not Scope.TARGET}
        additions += [
            AddedAttribute(each, listed)
            for each in result.found
            if each.role in (MentionRole.PRESENT, MentionRole.MISSING)
        ]
    first = {each.mention.key: each for each in reversed(additions)}
    return JobAttributeList(additions, first, looked_up, unknowns)
