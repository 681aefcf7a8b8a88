"""What can be known of a job while the router's routes and transforms run on it."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from condorlint.catalog.routing import DELETED, HOOK_KEYWORD, STAMPS, TRANSLATE_SUFFIX
from condorlint.model.scripts.scripts import all_scripts, attributes_set
from condorlint.project.site import Site, per_site
from condorlint.transform.kinds import ScriptKind

if TYPE_CHECKING:
    from condorlint.model.scripts.script import Script


def may_have_translate_hook(site: Site) -> bool:
    """Return whether the router may have a translate hook, which can make any edit.

    A job may bring its own keyword for the hook.
    """
    is_elsewhere = not site.config.is_complete and (
        site.config.is_set(HOOK_KEYWORD) or site.neighbours.defines(HOOK_KEYWORD)
    )
    return is_elsewhere or _defines_translate_hook(site)


@per_site
def _defines_translate_hook(site: Site) -> bool:
    return any(each.knob.endswith(TRANSLATE_SUFFIX) for each in site.config.definitions)


@per_site
def router_may_edit_in_place(site: Site) -> bool:
    return any(each.is_route and each.may_edit_in_place for each in all_scripts(site))


def sees_a_copy(site: Site, script: Script) -> bool:
    """Return whether the script is known to work on the router's copy of a job, without ids and counters."""
    if script.kind is ScriptKind.JOB_TRANSFORM or script.hides_statements:
        return False
    if site.config.definitions_of("EditJobInPlace"):
        return False
    return not (script.may_edit_in_place if script.is_route else router_may_edit_in_place(site))


def why_absent(site: Site, script: Script, attribute: str) -> str | None:
    """Return why no job has `attribute` while the router runs `script` on it, or None if a job may."""
    if script.kind is ScriptKind.JOB_TRANSFORM:
        return None
    reason = _absent_while_routed().get(attribute.upper())
    if reason is None or not sees_a_copy(site, script):
        return None
    in_router = (ScriptKind.ROUTE, ScriptKind.ROUTER_TRANSFORM)
    return None if any(attribute.upper() in attributes_set(site)[kind] for kind in in_router) else reason


@cache
def _absent_while_routed() -> dict[str, str]:
    return {
        **dict.fromkeys(map(str.upper, DELETED), "the router removes it before any transform runs"),
        **dict.fromkeys(map(str.upper, STAMPS), "the router sets it after the last transform"),
    }
