"""The generated part of JOB_ROUTER_DEFAULTS, which is to old entries what the transforms are to routes.

Here a route's settings are attributes, and the requests of the routed job stay expressions.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from condorlint.catalog import ce
from condorlint.catalog.version import Version
from condorlint.classad.expression import try_to_parse
from condorlint.classad.tree import Syntax
from condorlint.config.ce_package import GENERATED_TEXT
from condorlint.config.configuration import Config
from condorlint.config.knobs import PACKAGE_SPAN
from condorlint.pool.router.ce import environment, expressions
from condorlint.pool.router.ce.expressions import CPUS, GPUS, MEMORY, choice
from condorlint.pool.router.ce.reading import SECONDS_PER_MINUTE
from condorlint.source.holes import HOLE_CHARS
from condorlint.source.traced import Traced

_MAX_IDLE_JOBS = 2000
_Fields = Iterator[tuple[str, str]]


def with_generated_defaults(defaults: Traced, config: Config) -> Traced:
    """Return the expanded JOB_ROUTER_DEFAULTS with an ad in place of the hole for the generated ones."""
    before, found, _ = defaults.text.partition(GENERATED_TEXT)
    if not found:
        return defaults
    ad = _plain_if_broken(config.expand(Traced.at(PACKAGE_SPAN, _ad_text())), config.version)
    rest = with_generated_defaults(defaults.slice(len(before + found)), config)
    return Traced.join([defaults.slice(0, len(before)), ad, rest])


def _plain_if_broken(ad: Traced, version: Version) -> Traced:
    """Return the ad without its holes if a site's knob breaks it, so that they do not excuse the fault."""
    error = try_to_parse(ad.text, version, Syntax.NEW)[1]
    if error is None or error.beside_hole:
        return ad
    return Traced(re.sub(f"[{HOLE_CHARS}]", "x", ad.text), ad.segments)


@cache
def generated_fields() -> dict[str, str]:
    """Return the fields of the generated ad, unexpanded."""
    limits = {"MaxJobs": "$(CONDORCE_MAX_JOBS)", "MaxIdleJobs": str(_MAX_IDLE_JOBS), "Requirements": "true"}
    return dict(
        (*limits.items(), *_kept(), *_requests(ce.OLDEST_CE), *_slot_requests(), *_rest(ce.OLDEST_CE))
    )


@cache
def _ad_text() -> str:
    return "[ " + "; ".join(f"{name} = {text}" for name, text in generated_fields().items()) + " ]"


def _kept() -> _Fields:
    for row in ce.kept_attributes(of_entries=True):
        if row.fate is ce.AttributeFate.DELETED:
            yield f"delete_{row.name}", "true"
        else:
            yield f"copy_{row.name}", f'"{row.kept_as}"'


def _first(candidates: Sequence[tuple[str, str]], otherwise: str) -> str:
    """Return the expression for the value of the first candidate whose attribute is defined."""
    for attribute, value in reversed(candidates):
        otherwise = choice(f"isUndefined({attribute})", otherwise, value)
    return otherwise


def _chain(setting: ce.CeSetting, own: Sequence[tuple[str, str]] = ()) -> str:
    """Return the expression for the first of: the job's request, `own`, the setting and its fallback."""
    unit = f"{SECONDS_PER_MINUTE} * " if setting.form is ce.SettingForm.MINUTES else ""
    fallback = setting.fallback or '""'
    asked = [(name, unit + name) for name in setting.requests]
    last = unit + (f"$({fallback})" if fallback.isidentifier() else fallback)
    return _first([*asked, *own, (setting.name, unit + setting.name)], last)


def _requests(version: Version) -> _Fields:
    cores, memory, queue, time = (
        ce.setting_of(name, version) for name in ("Cpus", "Memory", "Queue", "BatchRuntime")
    )
    submitted, default = f"orig_{cores.result}", _chain(cores._replace(requests=()))
    values = {
        CPUS.original: _chain(cores, [(submitted, choice(f"1 < {submitted}", submitted, default))]),
        "remote_SMPGranularity": _chain(cores),
        "remote_NodeNumber": _chain(cores),
        GPUS.original: f"orig_{GPUS.request}",
        MEMORY.original: _chain(memory),
        f"remote_{MEMORY.original}": _chain(memory),
        queue.result: _chain(queue),
        time.result: _chain(time, [(f"orig_{time.result}",) * 2]),
    }
    return ((f"eval_set_{name}", text) for name, text in values.items())


def _slot_requests() -> _Fields:
    for resource in (CPUS, GPUS, MEMORY):
        conditions = [f"{ce.WHOLE_NODE_REQUEST} is true"]
        if resource.may_be_absent:
            conditions.append(f"{resource.original} isnt undefined")
        yield f"set_{resource.request}", resource.whole_slot("", *conditions)
        yield from ((f"set_{name}", text) for name, text in resource.bookkeeping().items())
    yield "set_JobIsRunning", expressions.while_waiting("false")
    yield "set_Requirements", expressions.SLOT_HAS_NO_SPARE_GPU


def _rest(version: Version) -> _Fields:
    names, mark = ce.setting_of("CERequirements", version).name, expressions.MARK
    yield "set_RoutedJob", "true"
    yield f"set_{mark}", "1"
    yield "eval_set_CERequirements", _first([(names, f'strcat({names}, ",", "{mark}")')], f'"{mark}"')

    collector = f'"{environment.COLLECTOR_VARIABLE}=$(COLLECTOR_HOST)"'
    layers = (
        choice(f"$({environment.GIVES_HOME}) is true", 'strcat("HOME=", userHome(Owner, "/"))', '""'),
        choice(f"$({environment.HIDES_COLLECTOR}) is true", '""', collector),
        "osg_environment",
        "orig_environment",
        f"$({environment.SITE_KNOB})",
        ce.setting_of("Env", version).name,
    )
    yield "set_osg_environment", '""'
    yield "eval_set_environment", f"mergeEnvironment({', '.join(layers)})"

    is_own, is_short = "(orig_OnExitHold ?: false)", f"(({expressions.ended_too_soon(version)}) ?: false)"
    yield "set_OnExitHold", f"{is_own} || {is_short}"
    yield (
        "set_OnExitHoldSubCode",
        choice(is_own, "(orig_OnExitHoldSubCode ?: 1)", expressions.SHORT_JOB_SUBCODE),
    )
    yield "set_OnExitHoldReason", expressions.HOLD_MESSAGE
