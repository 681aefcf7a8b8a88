"""Which parts of HTCondor-CE's package a CE's own files lack, so that the catalog stands for them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable

from condorlint.catalog import ce
from condorlint.catalog.file_names import CE_DEFAULTS_FOLDER
from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.config.configuration import Config
from condorlint.config.loading import FileToLoad
from condorlint.config.options import CeInstall

_LOCAL_POOL = re.compile(r"\buniverse\s+(?:vanilla|5)\b|\btargetuniverse\s*=\s*5\b|\bjob_router_schedd2_")


def install_of(plain: Config) -> CeInstall:
    """Return what the model has to supply to a CE, whose files alone give `plain`."""
    names = {os.path.basename(file.path) for file in plain.files}
    if any(each.is_dump for each in plain.documents) and plain.definitions_of("HTCondorCEVersion"):
        return CeInstall(())
    in_view = {part for part in _all_parts(plain.version) if ce.file_of(part) in names}
    if plain.has_root and any(CE_DEFAULTS_FOLDER in file.text for file in plain.files[:1]):
        in_view.add(ce.ROOT_PART)
    if plain.definitions_of(ce.GENERATED_DEFAULTS) or _has_run_the_generator(plain):
        in_view.add(ce.GENERATOR_PART)
    installed, is_guess = _back_ends(plain, names)
    wanted = {*ce.core_parts(plain.version), *(each.part for each in installed), ce.GENERATOR_PART}
    modelled = tuple(part for part in _all_parts(plain.version) if part in wanted - in_view)
    return CeInstall(modelled, lacks_back_end=not installed, back_end_is_guess=is_guess)


def _all_parts(version: Version) -> list[str]:
    root, *others = ce.core_parts(version)
    return [root, *sorted([*others, *(each.part for each in ce.back_ends())]), ce.GENERATOR_PART]


def _has_run_the_generator(plain: Config) -> bool:
    return any(file.real_path is None and ce.GENERATOR_NAME in file.path for file in plain.files)


def _back_ends(plain: Config, file_names: set[str]) -> tuple[list[ce.BackEnd], bool]:
    """Return the batch-system packages that seem to be installed, and whether that is only a guess."""
    statements = (step.statement for step in plain.steps)
    text = "\n".join(f"{each.name.text} {each.value.text}" for each in statements).lower()
    words = set(re.findall(r"\w+", text))

    def has_file(back_end: ce.BackEnd) -> bool:
        return not file_names.isdisjoint((f"{back_end.part}.conf", ce.file_of(back_end.part)))

    def is_relied_on(back_end: ce.BackEnd) -> bool:
        stock = (
            each.name for each in ce.stock_transforms(plain.version).values() if each.part == back_end.part
        )
        names = [name for name in stock if not plain.definitions_of(f"JOB_ROUTER_TRANSFORM_{name}")]
        if behaves(plain.version, "ce-route-is-an-entry"):
            names.append(back_end.entry)
        else:
            names += [back_end.route, f"JOB_ROUTER_ROUTE_{back_end.route}"]
        return any(name.lower() in words for name in names)

    def is_destination(back_end: ce.BackEnd) -> bool:
        if back_end.grid_resource is None:
            return _LOCAL_POOL.search(text) is not None
        return back_end.grid_resource.lower() in text

    if named := _those(lambda each: has_file(each) or is_relied_on(each)):
        return named, False
    destinations = _those(is_destination)
    return (destinations, True) if len(destinations) == 1 else ([], False)


def _those(test: Callable[[ce.BackEnd], bool]) -> list[ce.BackEnd]:
    return list(filter(test, ce.back_ends()))


def in_load_order(entries: Iterable[FileToLoad]) -> list[FileToLoad]:
    """Return a CE's `entries` with a base's saved output of the generator last, where the generator runs."""
    return sorted(
        entries, key=lambda each: each.is_base and f"\n{ce.GENERATED_DEFAULTS} @=" in each.file.text
    )
