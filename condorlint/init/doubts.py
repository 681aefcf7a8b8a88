"""Why a site may not be what its hosts have. Each function returns a reason, or an empty string."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from condorlint.catalog.knobs import find_knob, split_prefix
from condorlint.init.names import is_sample
from condorlint.model.knobs.values import knob_values, macros_of_transforms
from condorlint.project.site import Site
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest


def doubt_about_files(site: Site, folders: Iterable[str]) -> str:
    if any(map(is_sample, folders)):
        return "by its folder's name it is not deployed"
    is_unspellable = any(re.search("[\udc80-\udcff]", file.path) for file in site.files)
    return "one of its paths is not UTF-8, which TOML cannot spell" if is_unspellable else ""


def why_unread(site: Site) -> str:
    unread = next(iter(site.config.unread), None)
    return "" if unread is None else f"it names `{unread.name}`, which is not read here"


def why_incomplete(site: Site) -> str:
    missing = next(_missing_macros(site), None)
    return "" if missing is None else f"it uses $({missing}), which none of its files defines"


def _missing_macros(site: Site) -> Iterator[str]:
    """Yield the macros that the site uses but does not define, except for likely misspellings."""
    defined = {each.knob for each in site.config.definitions}
    for value in knob_values(site):
        if value.is_another_language or value.definition.key in macros_of_transforms(site):
            continue
        for reference in value.expansion.references:
            knob, macro = split_prefix(reference.name.upper())[1], reference.macro
            is_plain = not macro.function and macro.default_start is None and not has_hole(knob)
            if is_plain and knob not in defined and site.config.definition(knob) is None:
                known = find_knob(knob)
                if (known is None or known.is_broad) and closest(knob, defined) is None:
                    yield reference.name
