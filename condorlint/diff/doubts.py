"""What could hide a change from `diff`."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.config.configuration import Config
from condorlint.config.knobs import Provider
from condorlint.diff.named_files import unread_files
from condorlint.diff.routes import RouterChange
from condorlint.model.comparison.knobs import KnobChange
from condorlint.model.comparison.readings import written_key
from condorlint.model.comparison.sides import SitePair
from condorlint.project.site import Site
from condorlint.source.certainty import CERTAIN, Certainty, DoubtKind
from condorlint.transform.kinds import script_kind


def comparison_certainty(pair: SitePair, changes: Sequence[KnobChange], router: RouterChange) -> Certainty:
    """Return what the comparison of two configurations rests on, whatever jobs there are."""
    old, new = pair.both(_of_unseen_text)
    tables = Certainty(router.new.whole_certainty.doubts) | Certainty(router.old.whole_certainty.doubts)
    if not router.differs:
        tables = Certainty.of(each for each in tables.doubts if each.kind is DoubtKind.UNREAD_SOURCE)
    elif not (router.old.routes and router.new.routes):
        # The side without routes is not waiting for a list of them.
        tables = Certainty((router.new if router.new.routes else router.old).whole_certainty.doubts)
    return new | old | tables | _of_undefined_names(pair, {change.knob for change in changes})


def _of_unseen_text(site: Site) -> Certainty:
    config = site.config
    files = CERTAIN if config.options.ignores_unread else unread_files(site)
    return Certainty.of(config.unknowns.tags.values()) | config.doubts.general | files


def _of_undefined_names(pair: SitePair, changed: set[str]) -> Certainty:
    """A name that both sides use in the same way means the same on both, so only edited knobs count.

    Routes and transforms are compared as they are written, whatever their macros stand for.
    """
    old, new = pair.both(lambda site: site.config)
    if not (old.doubts.may_lack_names or new.doubts.may_lack_names):
        return CERTAIN
    before, after = _lines(old), _lines(new)
    found = CERTAIN
    for key in {**after, **before}:
        knob = key.rpartition(".")[2]
        sides = new.doubts.of_knob(key), old.doubts.of_knob(key)
        is_edited = before.get(key) != after.get(key) or sides[0].depends_on != sides[1].depends_on
        if script_kind(knob):
            sides = new.doubts.of_definitions(key), old.doubts.of_definitions(key)
        if is_edited or knob in changed:
            found |= sides[0] | sides[1]
    return found


def _lines(config: Config) -> dict[str, list[object]]:
    """Return what the site writes for each knob, in every branch."""
    found: dict[str, list[object]] = {}
    for definition in config.definitions:
        if definition.provider in (Provider.FILE, Provider.TEMPLATE):
            found.setdefault(definition.key, []).append(written_key(definition))
    return found
