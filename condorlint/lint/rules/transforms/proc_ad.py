"""Patterns in job transforms, which newer schedds match against only a part of the job."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attributes import attribute_names
from condorlint.catalog.switches import behaves
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import attributes_set, scripts
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.name_patterns import NamePattern, pattern_of
from condorlint.transform.statements import Keyword

_VERBS = {Keyword.COPY: "copied", Keyword.RENAME: "renamed", Keyword.DELETE: "deleted"}
_NAMED = 3


@rule("pattern-misses-cluster-ad", Severity.WARNING, over=scripts)
def pattern_misses_cluster_ad(script: Script, site: Site) -> Iterator[Finding]:
    """A job transform's `COPY`, `RENAME` or `DELETE` with a `/pattern/` misses the submitted attributes.

    From HTCondor 25.13 the pattern is matched against the job's proc ad alone. That holds `ProcId`,
    `JobStatus`, what transforms have set, and the attributes in which a later job differs from the
    first of its cluster. All else that the user submitted is in the cluster ad, so the line silently
    does nothing to it. The same commands with a plain name still work, and so do patterns in routes.

    A pattern that is only for attributes which the site's job transforms set is left alone.

    Bad (25.13):
        JOB_TRANSFORM_NAMES = Strip
        JOB_TRANSFORM_Strip @=end
          DELETE /^Priv/
        @end

    Good (25.13):
        JOB_TRANSFORM_NAMES = Strip
        JOB_TRANSFORM_Strip @=end
          DELETE PrivLevel
        @end
    """
    if script.kind is not ScriptKind.JOB_TRANSFORM or not behaves(site.version, "transforms-edit-proc-ad"):
        return
    for command in (each.command for each in script.commands if not script.is_dormant(each.arms)):
        pattern = None if command.flags is None or command.problem else pattern_of(command)
        if not isinstance(pattern, NamePattern):
            continue
        missed = [name for name in attribute_names("job") if name.isidentifier() and pattern.groups_in(name)]
        if not missed and any(map(pattern.groups_in, attributes_set(site)[ScriptKind.JOB_TRANSFORM])):
            continue
        examples = f", such as {', '.join(missed[:_NAMED])}," if missed else ""
        yield Finding(
            f"in {script.title}, {command.keyword.value} /{shorten(command.target.text)}/ "
            "does not see the attributes of the cluster ad",
            Label(command.target.span(), "matched against the proc ad only"),
            effect=f"attributes from the submit file{examples} are not {_VERBS[command.keyword]}",
            help=f"write one {command.keyword.value} for each attribute, by its name",
        )
