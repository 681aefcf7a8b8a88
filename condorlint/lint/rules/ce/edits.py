"""Edits that HTCondor-CE's transforms undo, and attributes that they take away."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.ce import WHOLE_NODE_REQUEST, CeSetting, SettingForm
from condorlint.classad.references import references
from condorlint.classad.tree import Literal, Scope
from condorlint.lint.ce_fixes import name_span, variable_line, with_field_name, with_line
from condorlint.lint.findings import Confidence, Finding, Fix, Label, Severity
from condorlint.lint.fixes import rewriting
from condorlint.lint.registry import rule
from condorlint.model.ce.attributes import AbsentAttribute, WhyAbsent, absent_attributes
from condorlint.model.ce.edits import (
    EditLoss,
    LostEdit,
    UnseenUniverse,
    is_for_local_pool,
    lost_edits,
    unseen_universes,
)
from condorlint.pool.router.ce.reading import SECONDS_PER_MINUTE
from condorlint.project.site import Site
from condorlint.transform.statements import Keyword


@rule(
    "ce-overwritten-edit",
    Severity.WARNING,
    over=lost_edits,
    supersedes=["overwritten-edit", "default-never-applies"],
)
def ce_overwritten_edit(lost: LostEdit, site: Site) -> Iterator[Finding]:
    """A route sets an attribute that HTCondor-CE computes afterwards.

    `RequestMemory`, `environment` and `CERequirements` are replaced in every job. `BatchRuntime` is,
    unless the job was submitted with one. `RequestCpus` loses to the job's `xcount`, and does not reach a
    batch system other than HTCondor. Set what the package computes them from: an attribute (`maxMemory`,
    `xcount`, `maxWallTime`) overrides the job's request, and a variable (`default_maxMemory`) stands in
    where the job makes none. In an old entry, a `set_` loses to the generated `eval_set_` of its name.

    Bad:
        # condor-ce/config.d/60-routes.conf
        JOB_ROUTER_ROUTE_NAMES = Big
        JOB_ROUTER_ROUTE_Big @=end
          GridResource = "batch slurm"
          SET RequestMemory 6000
        @end

    Good:
        # condor-ce/config.d/60-routes.conf
        JOB_ROUTER_ROUTE_NAMES = Big
        JOB_ROUTER_ROUTE_Big @=end
          GridResource = "batch slurm"
          SET maxMemory 6000
        @end
    """
    script, reading, setting = lost.script, lost.reading, lost.setting
    later = "generated defaults" if lost.by is None else f"transform {lost.by.script.name}"
    edit = f"set_{reading.attribute}" if script.transform.is_bracketed else reading.title
    predicate, effect = _loss_of(lost, f"HTCondor-CE's {later}")
    finding = Finding(
        f"in {script.title}, {edit} {predicate}",
        Label(name_span(script, reading.command), "computed again after the route"),
        effect=effect,
        help="remove it, or move it to a post-route transform"
        if setting is None
        else _inputs_of(lost, setting),
        fix=None if setting is None else _through_input(lost, setting, site),
        confidence=None if lost.loss is EditLoss.ALWAYS else Confidence.MEDIUM,
        habit=reading.attribute.lower(),
    )
    if lost.is_also_given:
        finding = finding._replace(help="remove the line", fix=None, severity=Severity.INFO)
    yield finding


def _loss_of(lost: LostEdit, later: str) -> tuple[str, str]:
    name, setting = lost.reading.attribute, lost.setting
    if setting is None:
        return f"is always overwritten by {later}", "the line does nothing"
    if lost.loss is EditLoss.TO_THE_JOBS_REQUEST:
        effect = f"a job's {setting.requests[0]} wins"
        if lost.reading.value.text == "1":
            effect += f", and so does {setting.name}"
        if not is_for_local_pool(lost.script):
            effect += "; the batch system is told remote_SMPGranularity, which this does not change"
        return f"gives way in {later}", effect
    sources = [*setting.requests, setting.name, *filter(None, [setting.fallback])]
    effect = (
        f"{name} is made from the first of {', '.join(sources)}" if setting.requests else "the value is lost"
    )
    if lost.loss is EditLoss.UNLESS_SUBMITTED_WITH_ONE:
        return f"is overwritten by {later}, unless the job was submitted with one", effect
    return f"is always overwritten by {later}", effect


def _inputs_of(lost: LostEdit, setting: CeSetting) -> str:
    is_old = lost.script.is_entry
    unit = f", in {setting.form.value}," if setting.form is SettingForm.MINUTES else ""
    default = f"`set_{setting.name}`" if is_old else f"`{setting.name} = ...`"
    if not setting.is_variable and not is_old:
        default = f"`SET {setting.name} ...`"
    if not setting.requests:
        return f"write {default}"
    forced = f"`set_{setting.requests[0]}`" if is_old else f"`SET {setting.requests[0]} ...`"
    return f"write {forced}{unit} to override the job's request, or {default} for jobs that make none"


def _through_input(lost: LostEdit, setting: CeSetting, site: Site) -> Fix | None:
    """Return a fix that gives the value to what the package computes the attribute from."""
    reading, command, node = lost.reading, lost.reading.command, lost.reading.node
    name = setting.requests[0] if setting.requests else setting.name
    uses = [] if node is None else references(node)
    is_circular = any(use.name.lower() in (name.lower(), reading.attribute.lower()) for use in uses)
    if any(use.scope is Scope.TARGET for use in uses) or (
        is_circular and command.keyword is not Keyword.EVALSET
    ):
        return None  # The package evaluates it at once, with no slot.
    value = command.value.text
    if setting.form is SettingForm.MINUTES:
        if not (isinstance(node, Literal) and type(node.value) is int) or node.value % SECONDS_PER_MINUTE:
            return None
        value = str(node.value // SECONDS_PER_MINUTE)
    if lost.script.transform.is_bracketed:
        is_same = value == command.value.text and lost.script.is_entry
        return (
            with_field_name(lost.script, command, f"set_{reading.attribute}", f"set_{name}")
            if is_same
            else None
        )
    if setting.is_variable and (command.keyword is Keyword.DEFAULT or not setting.requests):
        return with_line(command.line, variable_line(setting, value, site.version))
    return with_line(command.line, f"{command.keyword.value} {name} {value}")


@rule("ce-absent-attribute", Severity.WARNING, over=absent_attributes, supersedes=["misspelt-attribute"])
def ce_absent_attribute(absent: AbsentAttribute, site: Site) -> Iterator[Finding]:
    """A route reads an attribute at a stage at which, on an HTCondor-CE, no job has it.

    A route is chosen on the job as it was submitted, so its REQUIREMENTS see `AuthTokenSubject`. The
    package then renames every `AuthToken` attribute, so the route's statements and later transforms see
    `orig_AuthTokenSubject`. `OriginalCpus`, `OriginalMemory`, `orig_RequestCpus` and their like were made for
    old entries, and are undefined in a route.

    Bad:
        # condor-ce/config.d/60-routes.conf
        JOB_ROUTER_ROUTE_NAMES = Tokens
        JOB_ROUTER_ROUTE_Tokens @=end
          TargetUniverse = 5
          REQUIREMENTS orig_AuthTokenIssuer =?= "https://issuer.example.org"
          EVALSET Pilot AuthTokenSubject
        @end

    Good:
        # condor-ce/config.d/60-routes.conf
        JOB_ROUTER_ROUTE_NAMES = Tokens
        JOB_ROUTER_ROUTE_Tokens @=end
          TargetUniverse = 5
          REQUIREMENTS AuthTokenIssuer =?= "https://issuer.example.org"
          EVALSET Pilot orig_AuthTokenSubject
        @end
    """
    name, advice = absent.name, f"write `{absent.instead}`"
    if not absent.is_equivalent:
        advice = f"a post-route transform sees the final {absent.instead}, and a route the job's own"
    yield Finding(
        f"{name.text} is undefined in {absent.subject}: {_WHY_ABSENT[absent.reason]}",
        Label(name.span(), "no job has it here"),
        effect="the value is undefined for every job",
        help=advice,
        fix=rewriting(name, 0, len(name), absent.instead) if absent.is_equivalent else None,
        habit=name.text.lower(),
    )


_WHY_ABSENT = {
    WhyAbsent.RENAMED: "HTCondor-CE has renamed it by then",
    WhyAbsent.NOT_KEPT_YET: "HTCondor-CE makes it later",
    WhyAbsent.ONLY_IN_ENTRIES: "HTCondor-CE made it for old entries",
}


@rule("ce-whole-node-ignored", Severity.WARNING, over=unseen_universes)
def ce_whole_node_ignored(unseen: UnseenUniverse, site: Site) -> Iterator[Finding]:
    """A route to the local pool says so with `UNIVERSE`, so HTCondor-CE gives its jobs no whole node.

    The package honours `WantWholeNode` only if the variable `TargetUniverse` is 5, and the `UNIVERSE`
    statement does not set that. Unless the site's routes speak of whole nodes, this is information.

    Bad:
        # condor-ce/config.d/60-routes.conf
        JOB_ROUTER_ROUTE_NAMES = Whole
        JOB_ROUTER_ROUTE_Whole @=end
          UNIVERSE vanilla
          REQUIREMENTS WantWholeNode =?= true
        @end

    Good:
        # condor-ce/config.d/60-routes.conf
        JOB_ROUTER_ROUTE_NAMES = Whole
        JOB_ROUTER_ROUTE_Whole @=end
          TargetUniverse = 5
          REQUIREMENTS WantWholeNode =?= true
        @end
    """
    line = "TargetUniverse = 5"
    is_plain = not unseen.script.transform.is_bracketed and not unseen.script.arms
    yield Finding(
        f"HTCondor-CE ignores {WHOLE_NODE_REQUEST} in {unseen.script.title}, which has no TargetUniverse",
        Label(unseen.line.span(), "the package does not see this"),
        effect="a job that asks for a whole node gets the usual cores and memory",
        help=f"write `{line}`",
        fix=with_line(unseen.line, line) if is_plain else None,
        confidence=None if unseen.is_wanted else Confidence.LOW,
        habit="UNIVERSE",
    )
