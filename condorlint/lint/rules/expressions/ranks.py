"""Ranks that give every candidate the same value."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.classad import tree
from condorlint.classad.references import references
from condorlint.classad.tree import Node, Scope, without_parentheses
from condorlint.lint.findings import Severity
from condorlint.lint.part_findings import PartFinding
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.site_attributes import own_attribute, site_attributes
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.project.site import Site

_MAY_VARY = ("random", "eval", "sloteval", "evalineachcontext", "countmatches")
_EXPRESSIONS = ("rank", "requirements", "start")  # attributes that look into the other ad themselves


@rule("constant-rank", Severity.WARNING, over=sound_expressions)
def constant_rank(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """A rank depends only on what all of its candidates share, so it cannot tell them apart.

    `PREEMPTION_RANK` and the negotiator's other ranks choose among slots for one waiting job, which is
    TARGET: `TARGET.JobPrio` is the same for every slot, and says nothing of the job to be evicted. That
    job's attributes are in MY, once `STARTD_JOB_ATTRS` names them. Likewise a job's rank must look at
    the slot, and a slot's `RANK` at the job. One idle term in a sum is only `info`.

    Bad:
        PREEMPTION_RANK = 0 - TARGET.JobPrio

    Good:
        STARTD_JOB_ATTRS = $(STARTD_JOB_ATTRS) JobPrio
        PREEMPTION_RANK = 0 - MY.JobPrio
    """
    knob, node = expression.knob, expression.node
    name = knob.name if knob is not None else (expression.attribute or "").upper()
    is_rank = (
        "RANK" in name.split("_") if knob is not None else name == "RANK" and expression.script is not None
    )
    if not is_rank or node is None or {expression.my, expression.target} != {"slot", "job"}:
        return
    chooser = "slot" if knob is not None and knob.evaluators[0] == "startd" else "job"
    if shared := _shared_reference(node, chooser, expression, site):
        yield _fault(shared, chooser, expression, f"{expression.name} depends only on")
    elif name.endswith("PREEMPTION_RANK"):
        for term in _terms(node):
            shared = _shared_reference(term, chooser, expression, site)
            own = None if shared is None else own_attribute(shared.name)
            if shared is not None and (own is None or "negotiator-job" not in own.ads):
                fault = _fault(shared, chooser, expression, f"a term of {expression.name} depends only on")
                yield fault._replace(severity=Severity.INFO)


def _terms(node: Node) -> tuple[Node, ...]:
    node = without_parentheses(node)
    return node.operands if isinstance(node, tree.Chain) and node.operators[0] in "+-" else ()


def _shared_reference(
    node: Node, chooser: str, expression: SiteExpression, site: Site
) -> tree.Reference | None:
    """Return the first reference in `node`, if it reads the ad of the `chooser` and nothing else."""
    for each in tree.walk(node):
        if isinstance(each, tree.Hole) or (isinstance(each, tree.Call) and each.name.lower() in _MAY_VARY):
            return None
    found = [use.node for use in references(node) if use.name.lower() != "currenttime"]
    return found[0] if found and all(_reads_only(each, chooser, expression, site) for each in found) else None


def _reads_only(reference: tree.Reference, ad: str, expression: SiteExpression, site: Site) -> bool:
    name, attributes = reference.name, site_attributes(site)
    own, other = own_attribute(name), "job" if ad == "slot" else "slot"
    if name.lower() in _EXPRESSIONS or reference.scope is Scope.OTHER:
        return False
    if reference.scope is Scope.TARGET:
        return expression.target == ad and (own is None or attributes.has(ad, name))
    if own is None or not attributes.has(ad, name):
        return False  # An attribute of the site's own may be an expression about the other ad.
    if reference.scope is Scope.MY:
        return expression.my == ad
    if own.ads == {f"negotiator-{ad}"}:
        return True
    is_all_in_view = expression.my == ad or (site.config.is_complete and bool(site.hosts_of("STARTD")))
    return is_all_in_view and not attributes.has(other, name) and other not in attributes.unlisted_in


def _fault(reference: tree.Reference, chooser: str, expression: SiteExpression, subject: str) -> PartFinding:
    name = reference.name
    if chooser == "slot":
        owner, candidate = "slot", "job"
        advice = "rank jobs by their own attributes; to prefer some slots, use NEGOTIATOR_PRE_JOB_RANK"
    elif expression.knob is not None and "PREEMPTION" in expression.knob.name:
        owner, candidate = "waiting job", "slot"
        advice = f"for the job that would be evicted, write `MY.{name}` and add {name} to STARTD_JOB_ATTRS"
        if own_attribute(remote := name.replace("Submitter", "Remote")) and remote != name:
            advice = f"for the job that would be evicted, write `{remote}`"
    else:
        owner, candidate = "job", "slot"
        advice = (
            f"rank by attributes of the slot, which is {'MY' if expression.my == 'slot' else 'TARGET'} here"
        )
    return PartFinding(
        reference,
        f"{subject} the {owner}'s {name}, which is the same for every {candidate} that it ranks",
        f"the {owner}'s",
        f"it has no say in which {candidate} is chosen",
        advice,
    )
