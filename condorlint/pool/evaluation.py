"""An evaluator set up as a daemon's is: with its user maps, its libraries and a fixed clock."""

from __future__ import annotations

import os
import time

from condorlint.classad.evaluator import Evaluator
from condorlint.classad.user_maps import UserMap, UserMaps
from condorlint.config.configuration import Config
from condorlint.source.errors import InputError
from condorlint.source.holes import has_hole


def evaluator_for(config: Config, now: int | None = None) -> Evaluator:
    """The evaluator of the subsystem that `config` was read for. The clock stops at `now`, or at this call.

    A map that cannot be read, and a function that CLASSAD_USER_LIBS may supply, give unknown values.
    """
    return Evaluator(
        config.version,
        now=int(time.time()) if now is None else now,
        user_maps=_user_maps(config),
        unknown_functions=config.expander.open_world or bool(config.value("CLASSAD_USER_LIBS").text),
    )


def _user_maps(config: Config) -> UserMaps:
    names = [word.text for word in config.words(f"{config.options.subsystem}_CLASSAD_USER_MAP_NAMES")]
    maps: dict[str, UserMap | None] = {}
    for name in names:
        if path := config.value(f"CLASSAD_USER_MAPFILE_{name}").text:
            maps[name] = _map_in_file(config, name, path)
        elif text := config.value(f"CLASSAD_USER_MAPDATA_{name}").text:
            maps[name] = _map_of(config, name, text, "")
    return UserMaps(maps, complete=not config.expander.open_world and not any(map(has_hole, names)))


def _map_in_file(config: Config, name: str, path: str) -> UserMap | None:
    texts = _texts_at(config, path)
    return None if texts is None else _map_of(config, name, "\n".join(texts), os.path.dirname(path))


def _map_of(config: Config, name: str, text: str, folder: str) -> UserMap:
    by_prefix = config.boolean(f"CLASSAD_USER_MAP_PREFIX_{name}", False)
    return UserMap(
        text, config.version, by_prefix, lambda path: _texts_at(config, os.path.join(folder, path))
    )


def _texts_at(config: Config, name: str) -> list[str] | None:
    """The text of a file, or of each file in a folder; None if any of it cannot be read here."""
    sources = config.sources
    path = None if has_hole(name) else sources.locate(name)
    if path is None:
        return None
    try:
        is_folder = sources.disk.is_folder(path)
        paths = [entry.path for entry in sources.disk.entries(path)] if is_folder else [path]
        if not all(map(sources.may_read, paths)):
            return None
        return [sources.cache.file(each).text for each in paths if not sources.disk.is_folder(each)]
    except (InputError, OSError):
        return None
