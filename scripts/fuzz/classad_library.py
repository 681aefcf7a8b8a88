"""Ask a release's own libcondor_utils what an expression means, as a knob's value: old syntax, whole input.

No released program does that with both MY and TARGET, so a child process calls the library through
ctypes. This file is that child too; it may crash or hang without stopping the run.
"""

from __future__ import annotations

import ctypes
import json
import signal
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from scripts.fuzz import real

SYNTAX_ERROR = "<syntax error>"
CRASH = "<crash>"
_SECONDS_FOR_ONE = 3
_OBJECT_BYTES = 4096  # more than any of the C++ objects needs
_ANY_VALUE_TYPE = 0xFFFF
_STRING = "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
_EVALUATE = "_Z12EvalExprTreePN7classad8ExprTreeEPNS_7ClassAdES3_RNS_5ValueE"
_PARSE = "_Z20ParseClassAdRvalExprPKcRPN7classad8ExprTreeE"


class Case(NamedTuple):
    expr: str
    my: str = "[]"
    target: str | None = None


def real_answers(
    bin_folder: Path, cases: Sequence[Case], user_maps: Mapping[str, str], time_zone: str = "UTC"
) -> list[str]:
    """For each case: its value in old syntax, SYNTAX_ERROR or CRASH."""
    (library,) = (bin_folder.parent / "lib").glob("libcondor_utils_*.so")
    environment = {"PYTHONPATH": str(Path(__file__).parents[2]), "TZ": time_zone}
    answers: list[str] = []
    while len(answers) < len(cases):
        request = json.dumps([user_maps, cases[len(answers) :]])
        outcome = real.run([sys.executable, "-m", __name__, library], None, request, environment, 600)
        if outcome.status is None or outcome.status > 0:
            raise SystemExit(f"cannot use {library}:\n{outcome.stderr}")
        answers += map(json.loads, outcome.stdout.splitlines())
        if outcome.status < 0:
            answers.append(CRASH)
    return answers[: len(cases)]


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


class _Library:
    """Nothing is ever freed: the process is short-lived, and destructors differ between releases."""

    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path)
        self._function("_Z15ClassAdReconfigv")()
        self._parser = ctypes.create_string_buffer(_OBJECT_BYTES)
        self._function("_ZN7classad13ClassAdParserC1Ev")(self._parser)
        self._nul = ctypes.create_string_buffer(1)
        self._empty_string = (ctypes.c_size_t * 4)(ctypes.addressof(self._nul))

    def _function(self, *spellings: str, returns=ctypes.c_int):
        function = next(getattr(self._library, each) for each in spellings if hasattr(self._library, each))
        function.restype = returns
        return function

    def add_user_map(self, name: str, text: str) -> None:
        add = self._function("_Z16add_user_mappingPKcS0_", "_Z16add_user_mappingPKcPc")
        add(_bytes(name), ctypes.create_string_buffer(_bytes(text)))

    def _ad(self, text: str | None) -> ctypes.c_void_p:
        parse = self._function("_ZN7classad13ClassAdParser12ParseClassAdEPKcb", returns=ctypes.c_void_p)
        ad = ctypes.c_void_p(text and parse(self._parser, _bytes(text), True))
        if text and not ad:
            raise SystemExit(f"not an ad: {text}")
        return ad

    def answer(self, case: Case) -> str:
        tree = ctypes.c_void_p()
        if self._function(_PARSE, _PARSE + "Pi")(_bytes(case.expr), ctypes.byref(tree), None):
            return SYNTAX_ERROR
        value = ctypes.create_string_buffer(_OBJECT_BYTES)
        arguments = [tree, self._ad(case.my), self._ad(case.target), value]
        symbol = f"{_EVALUATE}NS4_9ValueTypeERK{_STRING}SE_"
        if hasattr(self._library, symbol):
            arguments.append(_ANY_VALUE_TYPE)
        evaluate = self._function(symbol, f"{_EVALUATE}RK{_STRING}SD_", returns=ctypes.c_bool)
        if not evaluate(*arguments, self._empty_string, self._empty_string):
            return "error"
        unparse = self._function("_Z20ClassAdValueToStringRKN7classad5ValueE", returns=ctypes.c_char_p)
        return unparse(value).decode("utf-8", "surrogateescape")


def _serve(path: str) -> None:
    library = _Library(path)
    user_maps, cases = json.load(sys.stdin)
    for name, text in user_maps.items():
        library.add_user_map(name, text)
    for case in cases:
        signal.alarm(_SECONDS_FOR_ONE)
        print(json.dumps(library.answer(Case(*case))), flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
