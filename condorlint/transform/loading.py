"""The one loader of the route or transform that a knob defines, with its daemon's quirks."""

from __future__ import annotations

from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.source.traced import Traced
from condorlint.transform.bracketed import is_bracketed, parse_bracketed
from condorlint.transform.commands import fault
from condorlint.transform.kinds import ScriptKind, script_kind
from condorlint.transform.parser import parse_transform
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem
from condorlint.transform.statements import Transform

_READS_BRACKETS = {ScriptKind.ROUTE: "bracketed-routes", ScriptKind.JOB_TRANSFORM: "bracketed-job-transforms"}


def load_transform(definition: Definition, config: Config, name: str | None = None) -> Transform:
    """Return what `definition` defines. `name` is its spelling in a list, if that is to be used."""
    kind = script_kind(definition.knob)
    assert kind is not None
    transform = _load(kind, definition, config)
    return transform if name in (None, transform.name) else transform._replace(name=name)


def _load(kind: ScriptKind, definition: Definition, config: Config) -> Transform:
    name = definition.name[len(definition.name) - len(definition.knob) + len(kind.value) :]
    body, span, version = definition.raw, definition.span, config.version
    is_an_ad = is_bracketed(body) if kind is ScriptKind.ROUTE else body.text.lstrip().startswith("[")
    if not is_an_ad:
        return parse_transform(name, body, version, span, kind)
    if kind not in _READS_BRACKETS:
        message, advice = (
            "the bracketed syntax is not read here",
            "write it as statements, such as `SET Name value`",
        )
        line = fault(body.strip().slice(0, 1), TransformFault.UNKNOWN_KEYWORD, message, advice)
        return Transform(name, span, [line], None, None, None, Traced(), None)
    if config.reads is not None:
        config.reads.own |= config.doubts.of_expansion(config.expansion_of(definition))
    transform = parse_bracketed(name, config.expansion_of(definition).value.strip(), version, span)
    if behaves(version, _READS_BRACKETS[kind]):
        return transform
    message = f"HTCondor {version} no longer reads a {kind.noun} that is written as `[ ... ]`"
    advice = "write it as statements, such as `REQUIREMENTS ...` and `SET Name value`"
    return transform._replace(
        problem=TransformProblem(
            TransformFault.REMOVED_SYNTAX, Consequence.ROUTE_DROPPED, message, span, advice
        )
    )
