"""Why a macro cannot be expanded."""

from __future__ import annotations

from condorlint.config.macros import Macro
from condorlint.config.problems import ConfigFault, ConfigProblem
from condorlint.source.characters import shorten
from condorlint.source.traced import Traced


def cycle_problem(loop: list[tuple[Traced, Macro]]) -> ConfigProblem:
    """Describe a loop of macros.

    The description starts at the reference that is written last, so it is the same whichever knob was
    expanded first.
    """
    spans = [text.span(macro.start, macro.end) for text, macro in loop]
    first = max(range(len(loop)), key=lambda i: (spans[i].file.editable, spans[i].path, spans[i].start))
    loop, spans = loop[first:] + loop[:first], spans[first:] + spans[:first]
    names = [macro.name for _, macro in loop]
    outcome = "crashes" if any(macro.function for _, macro in loop) else "hangs"
    return ConfigProblem(
        ConfigFault.CYCLE,
        f"{names[-1]} refers to itself ({shorten(' -> '.join([names[-1], *names]), 200)}), "
        f"so HTCondor {outcome} when it is used",
        spans[0],
        f"leads back to {names[-1]}",
        "remove one of the references; only a plain `$(NAME)` in NAME's own value means its earlier value",
        tuple((span, f"refers to {name}") for span, name in zip(spans[1:9], names[1:]) if span.file.editable),
    )


def function_problem(text: Traced, macro: Macro, cause: str) -> ConfigProblem:
    advice = ""
    if "(" in macro.body:
        cause = f"gets only `{shorten(macro.body)}`: its argument ends at the first `)` and is not expanded"
        advice = f"put the argument in a knob of its own, and write ${macro.function}(THAT_KNOB)"
    span = text.span(macro.start, macro.end)
    return ConfigProblem(
        ConfigFault.FUNCTION, f"${macro.function}() {cause}", span, "HTCondor exits here", advice
    )


class FunctionError(Exception):
    """HTCondor would exit here. The text says why."""

    def __init__(self, cause: str, instead: str | None = "") -> None:
        super().__init__(cause)
        self.instead = instead  # what the macro gives where HTCondor goes on; None if that is not known


class UnknownResult(Exception):
    """The result depends on something that is not known."""
