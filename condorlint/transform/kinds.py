"""The three uses of the transform language, and the knobs that belong to each."""

from __future__ import annotations

from enum import Enum
from functools import lru_cache


class ScriptKind(Enum):
    """The value is how the names of its knobs start."""

    ROUTE = "JOB_ROUTER_ROUTE_"
    ROUTER_TRANSFORM = "JOB_ROUTER_TRANSFORM_"
    JOB_TRANSFORM = "JOB_TRANSFORM_"

    @property
    def noun(self) -> str:
        return self.name.lower().replace("_", " ")

    @property
    def subsystem(self) -> str:
        """Return the daemon that runs scripts of this kind."""
        return "SCHEDD" if self is ScriptKind.JOB_TRANSFORM else "JOB_ROUTER"

    @property
    def lists(self) -> tuple[str, ...]:
        """Return the knobs that list which scripts of this kind the daemon uses."""
        if self is ScriptKind.ROUTER_TRANSFORM:
            return ("JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES", "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES")
        return (f"{self.value}NAMES",)


_PREFIXES = tuple(kind.value for kind in ScriptKind)


@lru_cache(maxsize=4096)
def script_kind(knob: str) -> ScriptKind | None:
    """Return the kind of route or transform that the upper-case `knob` defines, if it defines one."""
    if not knob.startswith(_PREFIXES):
        return None
    kind = next(kind for kind in ScriptKind if knob.startswith(kind.value))
    return None if knob == f"{kind.value}NAMES" else kind
