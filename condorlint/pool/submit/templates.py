"""`use template : Name(arguments)` in a submit file, and the site's SUBMIT_TEMPLATE_* knobs."""

from __future__ import annotations

from collections.abc import Callable

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.config.configuration import Config
from condorlint.config.macros import is_path_function, macros_in
from condorlint.config.use import TemplateCall, with_arguments
from condorlint.source.traced import Traced

PREFIX = "SUBMIT_TEMPLATE_"


def template_text(config: Config, call: TemplateCall) -> Traced | None:
    """Return the lines that a call stands for; None unless the site lists and defines the template."""
    name = call.name.text.upper()
    listed = {word.text.upper() for word in config.words(f"{PREFIX}NAMES")} - {"NAMES"}
    body = config.raw(PREFIX + name)
    if name not in listed or not body:
        return None
    counts_blanks = behaves(config.version, "blank-template-arguments-count")
    return with_arguments(
        with_defined_macros(body, config.raw, config.expand, config.version),
        call.arguments,
        counts_blanks=counts_blanks,
    )


def with_defined_macros(
    text: Traced, lookup: Callable[[str], Traced | None], expand: Callable[[Traced], Traced], version: Version
) -> Traced:
    """Expand the macros to whose names `lookup` gives a value, and leave the others for a later reader."""
    parts: list[Traced] = []
    settled = 0
    takes_functions = behaves(version, "templates-expand-functions")
    for macro in macros_in(text.text):
        is_plain = not macro.function or is_path_function(macro.function)
        if (is_plain or (takes_functions and macro.function != "ENV")) and lookup(macro.name):
            parts += [text.slice(settled, macro.start), expand(text.slice(macro.start, macro.end))]
            settled = macro.end
    return Traced.join([*parts, text.slice(settled)])
