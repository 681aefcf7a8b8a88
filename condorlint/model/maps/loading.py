"""The lines and files that HTCondor leaves out of a map."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from condorlint.classad.map_files.parser import MapFault, MapProblem, ParsedMap
from condorlint.config.map_paths import Presence
from condorlint.config.maps import FollowedInclude, LoadedMap
from condorlint.model.lines.text import is_placeholder
from condorlint.model.maps.flaws import ODD_CHARACTER, MapFlaw, MapFlawKind, Weight, quoted, rewrite
from condorlint.source.characters import name_character
from condorlint.source.edits import Edit
from condorlint.source.files import Span
from condorlint.source.holes import has_hole

_SKIPPED = "HTCondor logs the line and leaves it out; the rest of the map loads"
_NOT_LOADED = "its mappings are missing"
_ADVICE = {
    MapFault.TOO_FEW_FIELDS: (_SKIPPED, "write `METHOD principal result` on one line"),
    MapFault.UNCLOSED_FIELD: (_SKIPPED, "close it; a principal with spaces goes in double quotes"),
    MapFault.INVALID_PATTERN: (
        _SKIPPED,
        "write `.*` for any text, and `\\` before a sign that is plain text",
    ),
    MapFault.INCLUDE_WITHOUT_PATH: (_SKIPPED, "name a file or a folder"),
    MapFault.NESTED_INCLUDE: (_NOT_LOADED, "move the `@include` to the main map file"),
    MapFault.BYTE_ORDER_MARK: ("the first line maps nobody", "save it as UTF-8 without a byte order mark"),
    MapFault.UTF_16: ("nobody is mapped by it", "save it as UTF-8"),
}
_INCLUDE_FAULTS = (MapFault.INCLUDE_WITHOUT_PATH, MapFault.NESTED_INCLUDE)
_BACKUP = r".*\.(?:bak|old|orig|save|disabled|off)"


def loading_flaws(loaded: LoadedMap) -> Iterator[MapFlaw]:
    if loaded.presence is Presence.MISSING:
        yield MapFlaw(
            MapFlawKind.INCLUDE,
            loaded.name.span(),
            f"the map file {quoted(loaded.name.text)} does not exist",
            "HTCondor takes it as empty, so nobody is mapped",
            "correct the path, unless the host makes that file",
            weight=Weight.SLIGHT,
        )
    for part in loaded.parts:
        yield from filter(None, map(_dropped, part.problems))
    for each in loaded.includes:
        yield from _of_include(each)


def _dropped(problem: MapProblem) -> MapFlaw | None:
    span = problem.span
    line = span.file.line_span(span.line).text
    if problem.fault is MapFault.TOO_FEW_FIELDS and is_placeholder(line):
        return None
    effect, advice = _ADVICE[problem.fault]
    if problem.fault is MapFault.TOO_FEW_FIELDS and (odd := ODD_CHARACTER.search(line)):
        message = f"{problem.message}, and {name_character(odd[0])} separates no fields"
        return MapFlaw(MapFlawKind.DROPPED, span, message, effect, "write a plain space")
    if (problem.method or "").lower() in ("include", "@include"):
        message = f"`{problem.method}` is not how a map includes a file"
        return MapFlaw(MapFlawKind.INCLUDE, span, message, _NOT_LOADED, "write `@include PATH`")
    kind = MapFlawKind.INCLUDE if problem.fault in _INCLUDE_FAULTS else MapFlawKind.DROPPED
    return MapFlaw(kind, span, problem.message, effect, advice, habit=problem.fault.name)


def _of_include(followed: FollowedInclude) -> Iterator[MapFlaw]:
    field = followed.include.path
    name, span = field.text, field.span
    if followed.presence is Presence.FOUND:
        yield from _backups(followed)
    elif has_hole(name) or is_placeholder(name):
        return
    elif re.search(r"[*?]", name):
        folder = os.path.dirname(name)
        yield MapFlaw(
            MapFlawKind.INCLUDE,
            span,
            f"`@include` knows no wildcards, so {quoted(name)} loads nothing",
            _NOT_LOADED,
            "name the folder, which reads every file in it",
            rewrite(span, name, f"{folder}/") if folder and not re.search(r"[*?]", folder) else (),
        )
    elif "$(" in name or name == ":":
        cause = "takes no `:`" if name == ":" else "expands no macros"
        yield MapFlaw(
            MapFlawKind.INCLUDE, span, f"`@include` in a map {cause}", _NOT_LOADED, "write just the path"
        )
    elif followed.presence is Presence.MISSING and not name.endswith("\r"):
        is_folder = name.endswith(("/", ".d"))  # git keeps no empty folder
        yield MapFlaw(
            MapFlawKind.INCLUDE,
            span,
            f"`@include` names {quoted(name)}, which does not exist",
            "it loads nothing",
            "a relative path starts at the folder of the including file",
            weight=Weight.SLIGHT if is_folder else Weight.LIKELY,
        )


def _backups(followed: FollowedInclude) -> Iterator[MapFlaw]:
    for part in followed.parts:
        name = os.path.basename(part.file.path) if part.file else ""
        if re.fullmatch(_BACKUP, name) and part.entries and not followed.include.path.text.endswith(name):
            yield MapFlaw(
                MapFlawKind.INCLUDE,
                part.entries[0].span,
                f"{quoted(name)} looks like a backup, but HTCondor reads it with the rest of its folder",
                "its mappings are in force",
                "move it out of the folder",
                weight=Weight.LIKELY,
            )


def line_end_flaw(part: ParsedMap) -> MapFlaw | None:
    """Return the file's one flaw for the carriage returns that become part of results and paths."""
    text = part.text
    if "\r" not in text.text or part.file is None:
        return None
    lasts = (getattr(item, "result", None) or getattr(item, "path", None) for item in part.items)
    harmed = [field for field in lasts if field is not None and field.text.endswith("\r")]
    if not harmed:
        return None
    returns = (match.span() for match in re.finditer(r"\r(?=\n|\Z)", part.file.text))
    others = f", as on {len(harmed) - 1:,} more" if len(harmed) > 1 else ""
    return MapFlaw(
        MapFlawKind.RESULT,
        harmed[0].written.strip().span(),
        f"the line ends in a carriage return, which stays part of {quoted(harmed[0].text[:-1])}{others}",
        "the name is one that no list, account or file has",
        "save the file with Unix line ends",
        [Edit(Span(part.file, start, end), "") for start, end in returns],
    )
