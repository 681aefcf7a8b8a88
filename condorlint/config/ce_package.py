"""The knobs that HTCondor-CE installs, for a site that does not bring a copy of them.

A value that is more than a simple default is a hole. `pool.router.ce` knows what the holes that stand for
the stock transforms and for the generated defaults do.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from condorlint.catalog import ce
from condorlint.catalog.jobs import VANILLA
from condorlint.catalog.routing import ROUTE_NAMES
from condorlint.catalog.switches import behaves
from condorlint.catalog.templates import templates
from condorlint.catalog.version import Version
from condorlint.config.knobs import PACKAGE_SPAN, Provider
from condorlint.config.options import CeInstall
from condorlint.config.reader import apply_template
from condorlint.config.state import LoadState
from condorlint.source.holes import HoleKind, hole
from condorlint.source.traced import Traced, Via


def package_hole(subject: str) -> str:
    """Return the text that stands for something that only the package knows."""
    return hole(ce.POSSESSIVE + subject, HoleKind.PACKAGE)


UNKNOWN_ROUTE = hole(f"{ce.POSSESSIVE}route for the batch system", HoleKind.BACK_END)
GENERATED_TEXT = package_hole("generated defaults")


def transform_text(name: str) -> str:
    """Return the line that stands for the body of a stock transform."""
    return package_hole(f"transform {name}")


def is_generator(command: str) -> bool:
    """Return whether a name in LOCAL_CONFIG_FILE runs the package's generator."""
    return command.endswith("|") and os.path.basename(command.rstrip("| ")) == ce.GENERATOR_NAME


def has_generated(state: LoadState) -> bool:
    """Return whether the generator's output is modelled, or has been read from a file."""
    return state.options.models(ce.GENERATOR_PART) or state.table.find(ce.GENERATED_DEFAULTS) is not None


def provide_package(state: LoadState, install: CeInstall) -> None:
    """Define what a CE has read before it gets to the site's files."""
    version = state.version
    for part in install.modelled:
        if part in ce.packaged_templates(version):
            category, name = ce.packaged_templates(version)[part]
            apply_template(state, templates(version)[category][name], Traced(), (Via(part, PACKAGE_SPAN),))
        if part != ce.GENERATOR_PART:
            _provide(state, _definitions(part, version))
    if install.lacks_back_end:
        knob = "JOB_ROUTER_ENTRIES" if behaves(version, "ce-route-is-an-entry") else ROUTE_NAMES
        state.provide(knob, UNKNOWN_ROUTE, Provider.PACKAGE)


def provide_generated(state: LoadState) -> None:
    """Define what the generator prints after the site's files, unless they have switched it off."""
    if state.options.models(ce.GENERATOR_PART) and is_generator(state.value("LOCAL_CONFIG_FILE").text):
        _provide(state, _definitions(ce.GENERATOR_PART, state.version))
        state.provide(ce.GENERATED_DEFAULTS, GENERATED_TEXT, Provider.PACKAGE)


def _provide(state: LoadState, definitions: Iterator[tuple[str, str]]) -> None:
    for name, text in definitions:
        state.provide(name, text, Provider.PACKAGE)


def _definitions(part: str, version: Version) -> Iterator[tuple[str, str]]:
    for knob in ce.packaged_knobs(version):
        if knob.part == part:
            yield knob.name, package_hole(knob.name) if knob.value is None else knob.value
    lists: dict[str, list[str]] = {}
    for stock in ce.stock_transforms(version).values():
        if stock.part == part:
            yield stock.knob, transform_text(stock.name)
            if stock.list_knob is not None:
                earlier = [f"$({stock.list_knob})"] if part == ce.GENERATOR_PART else []
                lists.setdefault(stock.list_knob, earlier).append(stock.name)
    yield from ((knob, " ".join(names)) for knob, names in lists.items())
    for back_end in ce.back_ends():
        if back_end.part == part:
            yield from _route_for_every_job(back_end, version)


def _route_for_every_job(back_end: ce.BackEnd, version: Version) -> Iterator[tuple[str, str]]:
    resource = back_end.grid_resource
    destination = f"TargetUniverse = {VANILLA}" if resource is None else f'GridResource = "{resource}"'
    if behaves(version, "ce-route-is-an-entry"):
        yield "JOB_ROUTER_ENTRIES", f'[ Name = "{back_end.entry}"; {destination} ]'
    else:
        yield f"JOB_ROUTER_ROUTE_{back_end.route}", destination
        yield ROUTE_NAMES, back_end.route
