"""Functions whose answer comes from the site: its maps, its accounts, or the state of a daemon."""

from __future__ import annotations

from functools import partial

from condorlint.classad.calls import CallContext, UnknownCallResult
from condorlint.classad.functions.signatures import (
    ANYTHING,
    PROPER,
    REAL,
    STRING,
    OnUndefined,
    Types,
    builtin,
)
from condorlint.classad.functions.string_lists import list_items
from condorlint.classad.strings import lower
from condorlint.classad.tree import Node
from condorlint.classad.values import ERROR, UNDEFINED, Unknown, Value


def _user_map(
    context: CallContext, name: Value, key: Value, preferred: Value | None = None, default: Value = UNDEFINED
) -> Value:
    """Return what a map gives for `key`. With `preferred`, return that item of it, or else the first."""
    if not isinstance(name, str) or not isinstance(key, str):
        return ERROR if ERROR in (name, key) else default
    result = context.user_maps.find(name, key, context.spend) if context.user_maps else None
    if isinstance(result, Unknown):
        raise UnknownCallResult(*result.reasons)
    if result is None or preferred is None:
        return default if result is None else result
    items = list_items(context, result, ",")
    chosen = [
        item for item in items if isinstance(preferred, str) and lower(item) == lower(preferred)
    ] or items
    return chosen[0] if chosen else default


def _user_home(context: CallContext, user: Value, default: Value = UNDEFINED) -> Value:
    if isinstance(user, str):
        raise UnknownCallResult("userHome()")
    if isinstance(default, str) and default:
        return default
    return UNDEFINED if user is UNDEFINED else ERROR


def _ask_daemon(name: str, context: CallContext, *arguments: Node) -> Value:
    raise UnknownCallResult(f"{name}()")


_DAEMON_FUNCTIONS: dict[str, tuple[int, Types]] = {
    "SlotEval": (2, PROPER),
    "ResourcesInUseByUser": (1, REAL),
    "ResourcesInUseByUsersGroup": (1, REAL),
}
_lenient = partial(builtin, on_undefined=OnUndefined.DEPENDS)

FUNCTIONS = (
    _lenient("userMap", _user_map, *[ANYTHING] * 4, optional=2, returns=PROPER),
    _lenient("userHome", _user_home, ANYTHING, ANYTHING, optional=1, returns=STRING),
    *(
        builtin(name, partial(_ask_daemon, name), *[ANYTHING] * count, returns=returns, lazy=True)
        for name, (count, returns) in _DAEMON_FUNCTIONS.items()
    ),
)
