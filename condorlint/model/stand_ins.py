"""Whether each stand-in stands in for something: a call with as many arguments, or a hook that is defined."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Union

from condorlint.catalog.routing import TRANSLATE_SUFFIX
from condorlint.catalog.version import NEWEST_VERSION
from condorlint.classad import tree
from condorlint.classad.adfiles.reader import AdFile
from condorlint.classad.expression import try_to_parse
from condorlint.classad.functions.registry import find_function, function_names
from condorlint.classad.references import function_calls
from condorlint.classad.stand_ins import FunctionStandIn, HookStandIn, StandIns
from condorlint.model.scripts.scripts import all_scripts
from condorlint.project.request import Request
from condorlint.project.site import Site
from condorlint.source.errors import InputError, fault_at
from condorlint.source.files import SourceFile, Span
from condorlint.source.suggestions import did_you_mean
from condorlint.source.traced import Traced
from condorlint.source.wording import count

AnyStandIn = Union[FunctionStandIn, HookStandIn]
_CALL = re.compile(r"(?<![\w$.])([A-Za-z_]\w*)\s*\(")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*#.*")
_LONGEST_CALL = 10_000
_MAX_BRACKETS = 50
_MAX_CALLS_IN_A_TEXT = 100


def require_callers(sites: Sequence[Site], inputs: Iterable[Traced] = (), of: Sequence[Site] = ()) -> None:
    """Raise `InputError` for the first stand-in of these sites that nothing calls as it is declared.

    `inputs` are further texts that may hold a call, such as the jobs. They are read only if need be.
    With `of`, only the stand-ins of those sites are judged.
    """
    judged = {each for site in of or sites for each in site.request.stand_ins.each}
    for stand_in, fault in stand_in_faults(sites, inputs).items():
        if stand_in in judged:
            raise fault


def stand_in_faults(sites: Sequence[Site], inputs: Iterable[Traced] = ()) -> dict[AnyStandIn, InputError]:
    wanted = dict.fromkeys(each for site in sites for each in site.request.stand_ins.each)
    if not wanted:
        return {}
    pool = list(dict.fromkeys(each for site in sites for each in site.pool))
    all_known = (each.request.stand_ins for each in pool)
    known = StandIns(tuple(function for each in all_known for function in each.functions))
    functions = [each for each in wanted if isinstance(each, FunctionStandIn)]
    # The settings' word that a function exists will do for one that only jobs call.
    vouched = {each for each in functions if any(site.settings.knows_function(each.name) for site in sites)}
    texts = chain(_bodies(wanted), _site_texts(pool), inputs)
    return {
        **_uncalled([each for each in functions if each not in vouched], texts),
        **_undefined_hooks([each for each in wanted if isinstance(each, HookStandIn)], pool),
        **_faulty_bodies(wanted, known, sites),
    }


def require_callers_in(stand_ins: StandIns, inputs: Iterable[Traced]) -> None:
    """Like `require_callers`, where there is no configuration."""
    faults = _undefined_hooks(stand_ins.hooks, ()) | _faulty_bodies(stand_ins.each, stand_ins, ())
    for fault in (faults or _uncalled(stand_ins.functions, chain(_bodies(stand_ins.each), inputs))).values():
        raise fault


def texts_of_files(request: Request, *paths: str | None) -> Iterator[Traced]:
    """Yield files of ads piece by piece. A pipe can be read only once, so it is left out."""
    for path in paths:
        if path is not None and path != "-" and request.disk.is_file(path):
            with suppress(InputError):  # The command says so when it reads the file.
                cursor = AdFile(request.disk, path, NEWEST_VERSION).cursor()
                while cursor.look_ahead(2 * _LONGEST_CALL):
                    piece = cursor.text[cursor.offset :]
                    yield Traced.of_file(SourceFile(path, piece, editable=False))
                    cursor.advance(cursor.offset + (piece.rfind("\n") + 1 or len(piece)))


def _bodies(stand_ins: Iterable[AnyStandIn]) -> Iterator[Traced]:
    return (Traced.at(each.span, each.text) for each in stand_ins)


def _site_texts(sites: Sequence[Site]) -> Iterator[Traced]:
    """Yield what the sites write, and then what that expands to, since a macro can spell a call."""
    files = [file for site in sites for file in site.files]
    yield from map(Traced.of_file, dict.fromkeys(files))
    for site in sites:
        yield from (site.config.expansion_of(each).value for each in site.config.definitions)
        others = dict.fromkeys(script.transform.span.file for script in all_scripts(site))
        yield from (Traced.of_file(file) for file in others if file not in files)


def _uncalled(functions: Sequence[FunctionStandIn], texts: Iterable[Traced]) -> dict[AnyStandIn, InputError]:
    waiting = list(functions)
    names: set[str] = set()
    first_calls: dict[str, tuple[int, Span]] = {}
    for text in texts if waiting else ():
        bare = _COMMENT_LINE.sub(lambda found: " " * len(found[0]), text.text)
        names.update(_CALL.findall(bare))
        for name in {each.name.lower() for each in waiting}:
            calls = (each for each in _CALL.finditer(bare) if each[1].lower() == name)
            for call in islice(calls, _MAX_CALLS_IN_A_TEXT):
                number = _argument_count(bare[call.start() : call.start() + _LONGEST_CALL])
                waiting = [each for each in waiting if not _fits(each, name, number)]
                first_calls.setdefault(name, (number or 0, text.span(*call.span())))
        if not waiting:
            break
    return {each: _no_caller(each, first_calls.get(each.name.lower()), names) for each in waiting}


def _fits(function: FunctionStandIn, name: str, number: int | None) -> bool:
    return function.name.lower() == name and number in (None, len(function.parameters))


def _argument_count(text: str) -> int | None:
    """Count the arguments of the call that `text` starts with; None if it has a macro, or does not parse."""
    for bracket in islice(re.finditer(r"\)", text), _MAX_BRACKETS):
        node, _ = try_to_parse(re.sub(r"\\[ \t\r]*\n", " ", text[: bracket.end()]), NEWEST_VERSION)
        if isinstance(node, tree.Call):
            return len(node.arguments)
    return None


def _no_caller(function: FunctionStandIn, call: tuple[int, Span] | None, names: set[str]) -> InputError:
    if call is not None:
        given, span = call
        takes = f"the stand-in for {function.title} takes {count(len(function.parameters), 'argument')}"
        return fault_at(function.span, f"{takes}, but {span.place} calls it with {given}")
    strange = sorted(each for each in names if find_function(each, NEWEST_VERSION) is None)
    otherwise = "if only jobs do, give them in a file, or list it under `known-functions` in the settings"
    advice = did_you_mean(function.name, strange, otherwise)
    return fault_at(function.span, f"nothing calls the stand-in for {function.title}; {advice}")


def _undefined_hooks(hooks: Sequence[HookStandIn], sites: Sequence[Site]) -> dict[AnyStandIn, InputError]:
    knobs = (each.knob for site in sites for each in site.config.definitions if hooks and each.rope.size)
    keywords = sorted(
        {each.removesuffix(TRANSLATE_SUFFIX) for each in knobs if each.endswith(TRANSLATE_SUFFIX)}
    )
    faults: dict[AnyStandIn, InputError] = {}
    for hook in hooks:
        if hook.key not in keywords:
            others = f"the keywords are {', '.join(keywords)}" if keywords else "there is no translate hook"
            named = hook.key.removesuffix(TRANSLATE_SUFFIX)
            if named in keywords:
                advice = f"write the keyword alone, `{named}`"
            else:
                advice = (
                    f"{hook.key}{TRANSLATE_SUFFIX} is not defined; {did_you_mean(named, keywords, others)}"
                )
            faults[hook] = fault_at(hook.span, f"nothing calls the stand-in for {hook.title}: {advice}")
    return faults


def _faulty_bodies(
    stand_ins: Iterable[AnyStandIn], known: StandIns, sites: Sequence[Site]
) -> dict[AnyStandIn, InputError]:
    """Find stand-ins for built-in functions, and calls in a stand-in that could only fail."""
    versions = [site.version for site in sites] or [NEWEST_VERSION]
    keys = {each.key for each in known.functions}
    faults: dict[AnyStandIn, InputError] = {}
    for each in stand_ins:
        if isinstance(each, FunctionStandIn) and all(find_function(each.name, one) for one in versions):
            faults[each] = fault_at(each.span, f"{each.title} is built in, so it cannot have a stand-in")
        for call in function_calls(each.node):
            built_in, number = find_function(call.name, max(versions)), len(call.arguments)
            if built_in.accepts(number) if built_in else (call.name.lower(), number) in keys:
                continue
            if built_in or known.has_function(call.name):
                cause = "with the wrong number of arguments"
            else:
                guess = did_you_mean(call.name, function_names(max(versions)), "give it a stand-in too")
                cause = f"which is not a ClassAd function; {guess}"
            faults[each] = fault_at(each.span, f"the stand-in for {each.title} calls {call.name}(), {cause}")
    return faults
