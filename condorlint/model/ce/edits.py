"""Edits of a site that the package undoes, or that it only half honours."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from condorlint.catalog import ce
from condorlint.catalog.jobs import VANILLA
from condorlint.model.ce.stages import RouterStage, ScriptPlace, entries_with_defaults, script_places
from condorlint.model.scripts.script import ExpandedCommand, Script
from condorlint.model.scripts.scripts import routes
from condorlint.pool.router.table import Route
from condorlint.project.site import Site, per_site
from condorlint.source.traced import Traced
from condorlint.transform.statements import STORING, Command, HeaderLine, Keyword, TransformStatement


class EditLoss(Enum):
    ALWAYS = auto()
    UNLESS_SUBMITTED_WITH_ONE = auto()
    TO_THE_JOBS_REQUEST = auto()  # Other batch systems are not told of it either.


_PARTIAL_LOSSES = {"Cpus": EditLoss.TO_THE_JOBS_REQUEST, "BatchRuntime": EditLoss.UNLESS_SUBMITTED_WITH_ONE}


class LostEdit(NamedTuple):
    script: Script
    reading: ExpandedCommand
    loss: EditLoss
    setting: ce.CeSetting | None  # the one that decides the attribute
    by: RouterStage | None = None  # None for the generated defaults of an old entry

    @property
    def is_also_given(self) -> bool:
        """Whether the script has a line that does reach the attribute."""
        names = () if self.setting is None else map(str.upper, (self.setting.name, *self.setting.requests))
        return any(name in self.script.attributes_set or name in self.script.variables for name in names)


def lost_edits(site: Site) -> Iterator[LostEdit]:
    for place in script_places(site):
        if not place.script.hides_statements:
            for reading in place.script.commands:
                if reading.attribute and not reading.problem:
                    yield from _lost_to_transforms(site, place, reading)
    for entry in entries_with_defaults(site):
        yield from _lost_to_defaults(entry)


def _lost_to_transforms(site: Site, place: ScriptPlace, reading: ExpandedCommand) -> Iterator[LostEdit]:
    key = reading.attribute.upper()
    for index, stage in enumerate(place.after):
        if stage.stock is None:
            continue
        settings = (each for each in ce.ce_settings(site.version).values() if each.result.upper() == key)
        setting = next((each for each in settings if each.transform == stage.stock.name), None)
        loss = _PARTIAL_LOSSES.get(stage.stock.name) if setting else None
        if key in map(str.upper, stage.stock.replaces):
            loss = EditLoss.ALWAYS
        if loss is not None:
            lost = LostEdit(place.script, reading, loss, setting, stage)
            if not (_is_used_first(site, place, reading, place.after[:index]) or _is_meant(place, lost)):
                yield lost
            return


def _is_used_first(
    site: Site, place: ScriptPlace, reading: ExpandedCommand, between: list[RouterStage]
) -> bool:
    """Return whether something may take the value of an edit before a stock transform replaces it."""
    key, script = reading.attribute.upper(), place.script
    statements = [each for each, _ in script.lines]
    later = statements[next(at for at, each in enumerate(statements) if each is reading.command) + 1 :]
    if key in _taken_by(script, [*later, *script.assignments]):
        return True
    others = [each.script for each in between if each.stock is None]
    if place.precedes_routes:
        others += routes(site)
    if any(
        each.hides_statements or key in _taken_by(each, [one for one, _ in each.lines]) for each in others
    ):
        return True
    is_kept = any(key in map(str.upper, each.stock.reads) for each in between if each.stock)
    earlier = (each.script for each in place.before)
    return (
        is_kept
        or key in _words_of_knobs(site)
        or any(key in _taken_by(each, each.assignments) for each in earlier)
    )


def _taken_by(script: Script, statements: Sequence[TransformStatement]) -> set[str]:
    """Return the upper-case words that could be read at once, or by a stock transform through its input.

    Any other stored expression is evaluated when the routed job has its final values.
    """
    inputs = {
        name.upper() for each in ce.ce_settings(script.config.version).values() for name in each.requests
    }
    words: set[str] = set()
    for each in statements:
        is_stored = isinstance(each, Command) and each.keyword in STORING
        if isinstance(each, Command) and is_stored and each.target.text.upper() not in inputs:
            words.update(re.findall(r"MY\.(\w+)", each.value.text.upper()))
        elif not isinstance(each, HeaderLine):
            words |= script.words_read([each])
    return words


@per_site
def _words_of_knobs(site: Site) -> set[str]:
    """Return the words of the knobs that stand for a variable in every route."""
    texts = (site.config.value(name).text for name in ce.ce_settings(site.version))
    return {word for text in texts for word in re.findall(r"\w+", text.upper())}


def _is_meant(place: ScriptPlace, lost: LostEdit) -> bool:
    """Return whether the script shows that its author knows which jobs the edit holds for."""
    script, reading = lost.script, lost.reading
    if lost.loss is EditLoss.ALWAYS or lost.setting is None:
        return False
    tests = [script.transform.requirements, *(arm.condition for arm in reading.arms)]
    tested = set(re.findall(r"\w+", " ".join(each.text for each in tests if each).upper()))
    if lost.loss is EditLoss.UNLESS_SUBMITTED_WITH_ONE:
        names = {reading.attribute.upper(), f"ORIG_{reading.attribute.upper()}"}
        is_a_cap = reading.attribute.upper() in script.words_read([reading.command])
        return is_a_cap or not names.isdisjoint(tested) or names <= script.attributes_set
    request = lost.setting.requests[0].upper()
    is_deleted = any(
        each.command.keyword is Keyword.DELETE and each.command.target.text.upper() == request
        for each in script.commands
    )
    return is_for_local_pool(script) and (is_deleted or request in tested) and reading.value.text != "1"


def is_for_local_pool(script: Script) -> bool:
    return isinstance(script.loaded, Route) and script.loaded.universe.value == VANILLA


def _lost_to_defaults(entry: Script) -> Iterator[LostEdit]:
    """Yield each `set_` of an attribute for which the generated defaults have an `eval_set_`."""
    settings = {each.result.upper(): each for each in ce.entry_settings()}
    commands = entry.commands
    for index, reading in enumerate(commands):
        key = reading.attribute.upper()
        if reading.command.keyword is not Keyword.SET or not reading.command.line.span().file.editable:
            continue
        for later in commands[index + 1 :]:
            if later.command.keyword is Keyword.EVALSET and key in entry.words_read([later.command]):
                break
            if later.attribute.upper() == key and not later.command.line.span().file.editable:
                yield LostEdit(entry, reading, EditLoss.ALWAYS, settings.get(key))


class UnseenUniverse(NamedTuple):
    """A route to the local pool that does not say so in the variable that the package tests."""

    script: Script
    line: Traced  # its UNIVERSE statement
    is_wanted: bool  # The site's routes or transforms speak of whole nodes.


def unseen_universes(site: Site) -> Iterator[UnseenUniverse]:
    places = script_places(site)
    is_wanted = any("WHOLENODE" in each.script.definition.raw.text.upper() for each in places)
    for place in places:
        script, names = place.script, [each.stock and each.stock.name for each in place.after]
        can_work = {"WholeNode", "Cpus"} <= set(names) and names.index("WholeNode") < names.index("Cpus")
        if (
            not (can_work and is_for_local_pool(script))
            or script.hides_statements
            or script.may_edit_in_place
        ):
            continue
        setters = (script, *(each.script for each in (*place.before, *place.after)))
        if site.config.is_set("TargetUniverse") or any(
            "TARGETUNIVERSE" in each.variables for each in setters
        ):
            continue
        lines = (each for each, _ in reversed(script.lines) if isinstance(each, HeaderLine))
        if line := next((each.line for each in lines if each.keyword is Keyword.UNIVERSE), None):
            yield UnseenUniverse(script, line, is_wanted)
