"""The parts of a path that `$F<letters>`, `$BASENAME` and `$DIRNAME` select."""

from __future__ import annotations

import re


def path_parts(path: str, letters: str, suffix: str | None = None) -> str:
    """Return the parts of `path` that `letters` select.

    If the file's name ends in `suffix`, that is dropped instead of the extension.
    """
    letters = letters.lower()
    quote = "" if "q" not in letters else "'" if "a" in letters else '"'
    path = quote + _unquoted(path, quote) + quote  # quotes are added first, and count as part of the name
    slash = next((letter for letter in reversed(letters) if letter in "wu"), None)
    if slash is not None:
        path = path.replace("/", "\\") if slash == "w" else path.replace("\\", "/")
    folder, separator, name = path.rpartition("/")
    folder += separator
    dot = name.rfind(".")
    stem, extension = (name[:dot], name[dot:]) if dot > 0 else (name, "")
    if suffix is not None and name.lower().endswith(suffix.lower()):
        stem, extension = name[: len(name) - len(suffix)], ""
    selected = _select(folder, stem, extension, letters)
    if selected not in ("", quote):
        return quote + selected.removeprefix(quote).removesuffix(quote) + quote
    # If nothing is selected, HTCondor gives one quote, or two if the selection ends at the opening quote.
    is_at_start = stem == quote if "n" in letters else "d" in letters and "x" not in letters
    return quote + quote if is_at_start and not folder else quote


def _unquoted(path: str, quote: str) -> str:
    if len(path) > 1 and path[0] == path[-1] and path[0] in "\"'":
        path = path[1:-1]
    if path and path[0] in '"' + quote:
        path = path[1:].removesuffix(path[0])
    return path


def _select(folder: str, stem: str, extension: str, letters: str) -> str:
    wants_stem, wants_extension, bare = "n" in letters, "x" in letters, "b" in letters
    if not folder or not ("p" in letters or "d" in letters):
        if wants_stem:
            return stem + extension if wants_extension else stem
        if wants_extension:
            return extension[1:] if bare else extension
        return "" if "p" in letters or "d" in letters else folder + stem + extension
    name = ""
    if wants_extension:
        name = stem + extension
    elif wants_stem:
        name = stem
    start = 0
    if "d" in letters:  # here a backslash separates folders too
        starts = [0] + [match.end() for match in re.finditer(r"[/\\]", folder + stem + extension)]
        start = starts[max(len(starts) - 1 - letters.count("d"), 0)]
    whole = folder[:-1] if bare and not (wants_stem or wants_extension) else folder + name
    return whole[start:]
