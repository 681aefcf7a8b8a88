"""The job that a plain vanilla submit file gives under a configuration, with its origins."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.references import references
from condorlint.config.configuration import Config
from condorlint.pool.submit.changes import Refusal, Setting
from condorlint.pool.submit.condor_submit import compose
from condorlint.pool.submit.description import Description
from condorlint.pool.submit.draft import Draft, Submitter
from condorlint.source.files import NOWHERE, Span
from condorlint.source.traced import Traced

_HOST_FACTS = {"ARCH": "X86_64", "OPSYS": "LINUX", "FILESYSTEM_DOMAIN": "example.org"}
_SUBMITTER = Submitter("user", 1_700_000_000, "/home/user", _HOST_FACTS)


class Mention(NamedTuple):
    """Where an attribute's expression names another attribute."""

    setting: Setting  # its name is the knob's; empty for a clause that condor_submit generates
    span: Span  # the reference itself, in the innermost macro that a user can edit


class TypicalJob(NamedTuple):
    ad: Ad
    origins: Mapping[str, tuple[Setting, ...]]  # by lower-case name: the parts of the attribute's text
    version: Version
    refusal: Refusal | None  # why condor_submit would refuse even this job

    def mention(self, attribute: str, name: str) -> Mention | None:
        """The first part of `attribute` that refers to `name`, with any scope."""
        for setting in self.origins.get(attribute.lower(), ()):
            try:
                uses = references(parse(setting.text, self.version))
            except ParseError:
                continue
            for use in uses:
                if name.lower() in (use.name.lower(), (use.node.prefix or "").lower()):
                    return Mention(setting, setting.value.span(use.node.start, use.node.end))
        return None


def typical_job(config: Config, schedd: Config | None = None) -> TypicalJob:
    """`config` is read as condor_submit's, and as the schedd's too unless that is given.

    Host facts that are not known get everyday values. Unknown text in a knob stays unknown.
    """
    description = Description(config, now=_SUBMITTER.now)
    description.assign("executable", Traced("job.sh"), NOWHERE)
    draft = Draft(description, _SUBMITTER)
    compose(draft, 1, 0)
    draft.set("Owner", _SUBMITTER.owner)
    origins = {
        change.attribute.lower(): change.settings for change in draft.changes if change.new is not None
    }
    return TypicalJob(draft.ad, origins, config.version, draft.refusal)
