"""`A = $(A) more`: the one kind of macro that is replaced when its line is read."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from condorlint.config.expander import Expander
from condorlint.config.macros import Macro, NearMacro, is_path_function, scan
from condorlint.config.rope import Paste, Rope
from condorlint.source.traced import Traced


def self_references(value: str, keys: Collection[str]) -> list[Macro]:
    """Return the macros in `value` that name one of the upper-case `keys`."""
    return list(_own_macros(value, keys)) if "$" in value else []


def _own_macros(value: str, keys: Collection[str]) -> Iterator[Macro]:
    for macro in scan(value):
        if isinstance(macro, NearMacro) or (macro.function and not is_path_function(macro.function)):
            continue
        if macro.body.partition(":")[0].upper() in keys:
            yield macro


def resolve_self_references(
    value: Traced, keys: Collection[str], earlier: Callable[[str], Rope | None], expander: Expander
) -> Rope:
    """Return `value` with each reference to one of `keys` replaced by its `earlier`, unexpanded value."""
    parts: list[Traced | Paste] = []
    settled = 0
    pending = _own_macros(value.text, keys)
    while (macro := next(pending, None)) is not None:
        parts.append(value.slice(settled, macro.start))
        settled = macro.end
        old = earlier(macro.name)
        if macro.function or (old is None and expander.open_world):
            parts.append(expander.expand(value.slice(macro.start, macro.end)).value)
        elif old is not None and old.size:
            parts.append(Paste(macro.name, value, macro.start, macro.end, old))
        elif macro.default_start is not None:
            default = value.slice(macro.default_start, macro.end - 1)
            value, settled = Traced.join([default, value.slice(settled)]), 0
            pending = _own_macros(value.text, keys)
    return Rope([*parts, value.slice(settled)])
