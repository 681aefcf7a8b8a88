"""What the instructions of a Dockerfile write."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.config.embedding.escapes import replaced, without
from condorlint.config.embedding.shell import shell_writes
from condorlint.config.embedding.writes import Guard, HostNotes, Write, WriteMode, unknown
from condorlint.source.traced import Traced

# Docker joins continued lines, and drops the comments between them, whatever quotes they are in.
_CONTINUATION = r"\\[ \t]*\n(?:[ \t]*(?:#.*)?\n)*"
_INSTRUCTION = re.compile(
    rf"(?mi)^[ \t]*(?:ONBUILD[ \t]+)?([a-z]+)[ \t]+(?:--\S+(?:[ \t]|{_CONTINUATION})+)*"
    rf"((?:[^\\\n]+|{_CONTINUATION}|\\)*)\n?"
)
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<(-?)[ \t]*(["']?)([A-Za-z_]\w*)\2""")
_VARIABLE = re.compile(r"\\\$|\$\{[^}\n]*\}|\$[A-Za-z_]\w*")
_SETTING = re.compile(r"""(\w+)(?:=|[ \t]+)["']?([^\s"']*)""")


def dockerfile_writes(text: Traced, notes: HostNotes) -> Iterator[Write]:
    if re.search(r"(?mi)^#\s*escape\s*=\s*`", text.text):
        return  # It builds a Windows image, whose commands are in other languages.
    stage: tuple[Guard, ...] = ()
    position = 0
    while found := _INSTRUCTION.search(text.text, position):
        keyword, arguments = found[1].upper(), without(text.slice(*found.span(2)), _CONTINUATION)
        bodies, position = _bodies(text, found.end(), arguments.text if keyword in ("RUN", "COPY") else "")
        if keyword == "FROM":
            stage = (Guard(text.span(*found.span(1)), may_wrap_all=True),)
        elif keyword in ("ENV", "ARG"):
            notes.variables.update(_SETTING.findall(arguments.text))
        elif keyword == "COPY" and bodies:
            yield from _copied(arguments, bodies, stage, notes)
        elif keyword in ("RUN", "CMD", "ENTRYPOINT") and not re.match(r'\[\s*"', arguments.text):
            notes.quote(text, *found.span(2), "\n")
            is_a_script = bodies and _HERE_DOCUMENT.fullmatch(arguments.text.strip())
            script = (
                bodies[0] if is_a_script else Traced.join([arguments, text.slice(found.end(2), position)])
            )
            yield from (each._replace(guards=stage + each.guards) for each in shell_writes(script, notes))


def _bodies(text: Traced, start: int, arguments: str) -> tuple[list[Traced], int]:
    """Return the here-documents of an instruction that ends at `start`, and where the next one starts."""
    bodies = []
    for dash, _, tag in _HERE_DOCUMENT.findall(arguments):
        closing = re.compile(rf"(?m)^\t{'*' if dash else '{0}'}{tag}$\n?").search(text.text, start)
        if closing is None:
            break
        body = text.slice(start, closing.start())
        bodies.append(without(body, r"(?m)^\t+") if dash else body)
        start = closing.end()
    return bodies, start


def _copied(
    arguments: Traced, bodies: list[Traced], stage: tuple[Guard, ...], notes: HostNotes
) -> Iterator[Write]:
    destination = arguments.text.split()[-1].strip("\"'")
    for tag, body in zip(_HERE_DOCUMENT.finditer(arguments.text), bodies):
        if not tag[2]:
            notes.quote(body, 0, len(body), "$\\")
            body = _with_variables_unknown(body)
        path = destination + tag[3] if destination.endswith("/") else destination
        yield Write(body, arguments.span(*tag.span()), path, WriteMode.REPLACE, stage)


def _with_variables_unknown(body: Traced) -> Traced:
    """Return the body as Docker expands it. Unlike a shell, it leaves `$(NAME)` alone."""

    def meant(found: re.Match[str]) -> Traced:
        start, end = found.span()
        return body.slice(start + 1, end) if found[0] == "\\$" else unknown(body, start, end)

    return replaced(body, _VARIABLE, meant)
