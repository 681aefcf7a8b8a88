"""An evaluator set up as a daemon's is: with its user maps, its libraries and a fixed clock."""

from __future__ import annotations

from typing import TYPE_CHECKING

from condorlint.catalog.file_names import USER_MAP_DATA, USER_MAP_FILE
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.functions.registry import find_function
from condorlint.classad.stand_ins import FunctionStandIn
from condorlint.classad.tree import Call
from condorlint.classad.user_maps import UserMaps, map_label
from condorlint.config.configuration import Config
from condorlint.config.options import Purpose
from condorlint.config.watching import watching
from condorlint.source.certainty import Doubt, DoubtKind
from condorlint.source.clock import moment
from condorlint.source.holes import has_hole

if TYPE_CHECKING:
    from condorlint.classad.map_files.table import MapTable

_STAGE_IT = "make its file readable with --root"


def evaluator_for(config: Config, now: int | None = None) -> Evaluator:
    """The evaluator of the subsystem that `config` was read for. The clock stops at `now`, or at this call.

    A map that cannot be read gives unknown values. So does a function that a library may supply, and a
    map or function that an incomplete configuration lacks.
    """
    with watching(config):  # A map casts doubt only on the evaluations that consult it.
        user_maps = _user_maps(config)
    return Evaluator(
        config.version,
        now=moment(now),
        user_maps=user_maps,
        unknown_functions=_has_unknown_functions(config),
        stand_ins=_stand_ins(config),
    )


def is_unknown_call(call: Call, config: Config) -> bool:
    """Return whether a function may come from a library, and has no stand-in that fits the call."""
    has_stand_in = any(each.key == (call.name.lower(), len(call.arguments)) for each in _stand_ins(config))
    return (
        _has_unknown_functions(config) and not has_stand_in and not find_function(call.name, config.version)
    )


def _stand_ins(config: Config) -> tuple[FunctionStandIn, ...]:
    """A finding must hold for the real function, so to `check` one with a stand-in is only known to exist."""
    return () if config.options.purpose is Purpose.CHECK else config.options.stand_ins.functions


def _has_unknown_functions(config: Config) -> bool:
    return _is_open(config) or config.unknowns.has_library


def _is_open(config: Config) -> bool:
    return config.expander.open_world or config.doubts.may_lack_names


def _user_maps(config: Config) -> UserMaps:
    listing = f"{config.options.subsystem}_CLASSAD_USER_MAP_NAMES"
    names = [word.text for word in config.words(listing)]
    maps: dict[str, MapTable | None] = {}
    for name in names:
        file, data = USER_MAP_FILE + name, USER_MAP_DATA + name
        path = config.value(file)
        if path or config.value(data):
            maps[name] = _table_of(config, name)
        label, missing = map_label(name), config.doubts.of_knob(file if path else data).doubts
        if name not in maps:
            missing += config.doubts.undefined(file, config.value(listing).span()).doubts
        if missing:
            maps[name] = None
            config.unknowns.describe(missing[0]._replace(kind=DoubtKind.UNKNOWN_VALUE, text=label))
        elif path:
            config.unknowns.describe(Doubt(DoubtKind.UNKNOWN_VALUE, label, path.span(), _STAGE_IT))
    return UserMaps(maps, complete=not _is_open(config) and not any(map(has_hole, names)))


def _table_of(config: Config, name: str) -> MapTable | None:
    from condorlint.config.maps import user_map

    loaded = user_map(config, name)
    return loaded.table if loaded is not None and loaded.parts else None
