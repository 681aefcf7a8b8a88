"""What is wrong with text that nearly is a macro reference, and what was meant."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from condorlint.catalog.defaults import defaults, detected_names
from condorlint.catalog.knob_kinds import is_htcondors, knob_kind
from condorlint.catalog.knobs import find_knob
from condorlint.config.diagnosis import is_valid_name
from condorlint.config.macros import FUNCTIONS, NearMacro
from condorlint.model.lines.text import count_quotes
from condorlint.project.site import Site
from condorlint.source.characters import name_character, shorten
from condorlint.source.suggestions import closest

NO_DOLLAR = re.compile(r"(?a)(?<![\w$)])(?<!\$ )([%&@]|\$\$)?\(([A-Za-z_][\w.]*)\)")
_OTHER_BRACKETS = re.compile(r"(?a)\$(?:\{\s*([\w.]+)\s*[})]|\[\s*([\w.]+)\s*\]|\s+\(([\w.]+)\))")
_LEADING_NAME = re.compile(r"[A-Z]+_[A-Z_]+(?![^\s,/:])")
_BRACED_ARGUMENT = re.compile(r"\{([^{}()\n]+)\}")
_SHELL_COMMAND = re.compile(r"\(|/?[a-z][a-z0-9_/.-]*(?: +[-+/\w$'\"]|-\w+\))")
_SHELL_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_NAME = re.compile(r"(?a)[\w.]*")
_OPERATOR = re.compile(r"[=<>!&|+*]|\s-|-\s")
_ROUND_BRACKETS = "only round brackets, right after the `$`, make one"
_LONGEST_REFERENCE = 200


class ReferenceSlip(NamedTuple):
    start: int
    end: int
    cause: str
    repair: str | None = None
    advice: str = ""  # when there is more to say than the repair


class ReferenceContext(NamedTuple):
    site: Site
    is_expression: bool
    is_for_a_shell: bool  # `$NAME` and `$(command)` may be meant for a shell that runs later
    shell_variables: Collection[str] = ()  # of the script that writes the text

    def is_code(self, text: str, position: int) -> bool:
        """Return whether `position` is in an expression and outside its strings, where no `$` is right."""
        return self.is_expression and count_quotes(text[:position]) % 2 == 0

    def is_knob(self, name: str) -> bool:
        if self.site.config.definitions_of(name) or self.site.neighbours.defines(name):
            return True
        version = self.site.version
        if name.upper() in detected_names(version) or defaults(version).get(name.upper()):
            return name.isupper()
        knob = find_knob(name)
        return knob is not None and not knob.is_pattern and "_" in name


def slip_at(text: str, found: NearMacro, context: ReferenceContext) -> ReferenceSlip | None:
    """Return what is wrong with a near reference, or None if its `$` may well be meant as it is."""
    if found.bad is not None:
        return _bad_inside(text, found, found.bad, context)
    if context.is_for_a_shell:
        return None
    if text[found.end - 1] == "(":
        return _unknown_function(text, found, context)
    if text[found.start - 1 : found.start] == "\\":
        return None
    if of_the_script := _quoted_variable(text, found, context):
        return of_the_script
    if found.word in FUNCTIONS and (braced := _BRACED_ARGUMENT.match(text, found.end)):
        return ReferenceSlip(found.start, braced.end(), _ROUND_BRACKETS, f"${found.word}({braced[1]})")
    return _other_brackets(text, found, context) or _no_brackets(text, found, context)


def slips_without_dollar(text: str, knob: str, context: ReferenceContext) -> Iterator[ReferenceSlip]:
    """Yield each `(NAME)` that lacks its `$`, and each `$$(NAME)` that has one too many.

    Only the values of HTCondor's own knobs are searched.
    """
    known = find_knob(knob)
    if known is None or known.is_broad:
        return
    for match in NO_DOLLAR.finditer(text):
        name = match[2]
        is_itself = name.upper() == knob
        if match[1] != "$$":
            if is_itself or (name.isupper() and context.is_knob(name)):
                yield ReferenceSlip(*match.span(), "it does not start with `$`", f"$({name})")
        elif is_itself or (_is_a_path(name) and not context.is_for_a_shell):
            yield ReferenceSlip(*match.span(), "`$$` is expanded only in a job's attributes", f"$({name})")


def bare_name(text: str, knob: str, context: ReferenceContext) -> ReferenceSlip | None:
    """Return a slip if a list extends itself, or a host or path starts, with a name that lacks `$( )`."""
    start = _LEADING_NAME.match(text)
    if start is None or not is_htcondors(knob):
        return None
    name = start[0]
    is_place = knob_kind(knob).is_place
    if (name == knob and knob_kind(knob).is_extensible) or (is_place and context.is_knob(name)):
        return ReferenceSlip(*start.span(), "a name alone is plain text", f"$({name})")
    return None


def _is_a_path(name: str) -> bool:
    knob = find_knob(name)
    return knob is not None and knob.type == "path" and not knob.is_pattern


def _quoted_variable(text: str, found: NearMacro, context: ReferenceContext) -> ReferenceSlip | None:
    variable = _SHELL_VARIABLE.match(text, found.start)
    if variable is None or (variable[1] or variable[2]) not in context.shell_variables:
        return None
    advice = "let the shell replace it: use double quotes, or a here-document whose tag has no quotes"
    cause = "it is a variable of the script, and the quoting keeps the shell from replacing it"
    return ReferenceSlip(*variable.span(), cause, advice=advice)


def _other_brackets(text: str, found: NearMacro, context: ReferenceContext) -> ReferenceSlip | None:
    brackets = _OTHER_BRACKETS.match(text, found.start)
    if brackets is None:
        return None
    name = next(filter(None, brackets.groups()))
    is_meant = name.upper().startswith("MY.") or context.is_knob(name) or context.is_code(text, found.start)
    return ReferenceSlip(*brackets.span(), _ROUND_BRACKETS, f"$({name})") if is_meant else None


def _no_brackets(text: str, found: NearMacro, context: ReferenceContext) -> ReferenceSlip | None:
    name, start, end = found.word, found.start, found.end
    if not name or not (context.is_knob(name) or context.is_code(text, start)):
        return None
    if name.upper() == "TARGET" and text.startswith(".", end):
        return ReferenceSlip(start, end, "an attribute takes no `$`", name)
    if not context.is_expression and text.startswith(")", end):
        if text.endswith("(", 0, start):
            return ReferenceSlip(start - 1, end + 1, "the `$` goes in front of the `(`", f"$({name})")
        if text.count("(") < text.count(")"):
            return ReferenceSlip(start, end + 1, "its `(` is missing", f"$({name})")
    return ReferenceSlip(start, end, "its parentheses are missing", f"$({name})")


def _unknown_function(text: str, found: NearMacro, context: ReferenceContext) -> ReferenceSlip | None:
    start, end = found.start, found.end - 1
    guess = closest(found.word, FUNCTIONS)
    if guess == found.word.upper():
        return ReferenceSlip(start, end, "function names are upper case", f"${guess}")
    cause = f"there is no function ${found.word}"
    if guess is not None:
        return ReferenceSlip(start, end, cause, f"${guess}")
    if found.word.isupper() or context.is_code(text, start):
        return ReferenceSlip(start, end, cause, advice=f"the functions are ${', $'.join(FUNCTIONS)} and $F")
    return None


class _Brackets(NamedTuple):
    """A `$(` or `$FUNCTION(` that holds a character which it may not."""

    start: int
    opening: str
    inside: str
    is_closed: bool
    culprit: str

    @property
    def end(self) -> int:
        return self.start + len(self.opening) + len(self.inside) + 1

    @property
    def first_name(self) -> str:
        return str(_NAME.findall(self.inside)[0])


def _bad_inside(text: str, found: NearMacro, bad: int, context: ReferenceContext) -> ReferenceSlip | None:
    end = matching_end(text, found.end)
    inside = text[found.end : end - 1] if end else text[found.end : bad].partition("\n")[0]
    brackets = _Brackets(found.start, text[found.start : found.end], inside, bool(end), text[bad : bad + 1])
    name, colon, _ = inside.partition(":")
    is_shell = context.is_for_a_shell or _SHELL_COMMAND.match(text, found.end)
    if is_shell and not context.is_knob(name.strip()) and not context.is_code(text, found.start):
        return None
    if not brackets.is_closed or (brackets.culprit in "}]" and context.is_knob(brackets.first_name)):
        return _not_closed(text, brackets)
    if is_valid_name(inside.strip()):
        repair = f"{brackets.opening}{inside.strip()})"
        return ReferenceSlip(brackets.start, brackets.end, "it has spaces around the name", repair)
    if colon and is_valid_name(name):
        return _bad_default(brackets, context)
    return _more_than_a_name(brackets, context)


def matching_end(text: str, start: int) -> int | None:
    """Return the offset after the `)` that closes a `(` just before `start`, if it is near."""
    depth = 1
    for position, char in enumerate(text[start : start + _LONGEST_REFERENCE].partition("\n")[0], start + 1):
        depth += (char == "(") - (char == ")")
        if depth == 0:
            return position
    return None


def _not_closed(text: str, brackets: _Brackets) -> ReferenceSlip:
    name, cause = brackets.first_name, "it is not closed by `)`"
    end = brackets.start + len(brackets.opening) + len(name)
    end += text.startswith(("}", "]"), end)
    if not name or name.endswith(("_", ".")) or text.startswith("$", end):  # The name itself is cut off.
        return ReferenceSlip(brackets.start, end, cause, advice=f"write `{brackets.opening}NAME)`")
    return ReferenceSlip(brackets.start, end, cause, f"{brackets.opening}{name})")


def _bad_default(brackets: _Brackets, context: ReferenceContext) -> ReferenceSlip:
    name, _, default = brackets.inside.partition(":")
    slip = ReferenceSlip(
        brackets.start, brackets.end, f"a default may not hold {name_character(brackets.culprit)}"
    )
    if "(" not in default and brackets.opening == "$(" and context.is_expression:
        repair = f"$({name}:({default}))"
        return slip._replace(repair=repair, advice=f"put the default in parentheses: `{repair}`")
    whole = f"{brackets.opening}{name}:$(THAT_KNOB))"
    return slip._replace(advice=f"put the default in a knob of its own: `{whole}`")


def _more_than_a_name(brackets: _Brackets, context: ReferenceContext) -> ReferenceSlip:
    name, inside = brackets.first_name, brackets.inside
    slip = ReferenceSlip(brackets.start, brackets.end, "only a name may stand inside `$( )`")
    is_subtraction = inside.removeprefix(f"{name}-").isdigit() and context.is_knob(name)
    if not (_OPERATOR.search(inside) or is_subtraction):
        cause = f"a name may not hold {name_character(brackets.culprit)}"
        return slip._replace(cause=cause, advice="a name has only letters, digits, `_`, `.` and `/`")
    if context.is_knob(name):
        return slip._replace(repair=f"($({name}){inside[len(name) :]})")
    advice = f"remove the `$` to make it plain parentheses: `({shorten(inside)})`"
    return slip._replace(repair=f"({inside})", advice=advice)
