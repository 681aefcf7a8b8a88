"""The commands that send a proxy or tokens with a job. The credentials themselves are never read."""

from __future__ import annotations

import re

from condorlint.config.numbers import read_boolean
from condorlint.pool.submit.draft import JobDraft
from condorlint.pool.submit.local_files import FileRole
from condorlint.source.holes import HoleKind, has_hole, hole

_OAUTH_OPTION = re.compile(r"(.+?)_oauth_(?:permissions|resource|options).?(.*)", re.IGNORECASE)


def set_credentials(draft: JobDraft) -> None:
    _set_oauth_services(draft)
    if not draft.is_first:
        return
    _set_proxy(draft)
    _set_token_file(draft)
    if draft.knob("SEC_CREDENTIAL_PRODUCER"):
        draft.set("SendCredential", True, draft.knob("SEC_CREDENTIAL_PRODUCER"))
        draft.assumptions.append("SEC_CREDENTIAL_PRODUCER is taken to give a credential")


def _set_proxy(draft: JobDraft) -> None:
    if named := draft.command("x509userproxy"):
        draft.set("x509userproxy", draft.path(named.text), named)
        draft.need(FileRole.PROXY, draft.path(named.text), named)
    elif draft.flag("use_x509userproxy", False):
        wish = draft.command("use_x509userproxy")
        draft.set("x509userproxy", draft.unknown("the path of the user's proxy", wish), wish)
    else:
        return
    draft.assumptions.append("the user's X.509 proxy is taken to be valid")


def _set_token_file(draft: JobDraft) -> None:
    choice, named = draft.command("use_scitokens"), draft.command("scitokens_file")
    is_automatic = choice is not None and (choice.text.lower() == "auto" or has_hole(choice.text))
    is_wanted = True if choice is None or is_automatic else read_boolean(choice.text, draft.version)
    if is_wanted is None:
        draft.refuse("use_scitokens error. Value should be true, false, or auto.", choice)
    elif is_wanted and named is not None:
        draft.set("ScitokensFile", draft.path(named.text), named)
    elif is_wanted and choice is not None:
        draft.store("ScitokensFile", hole("$ENV(BEARER_TOKEN_FILE)", HoleKind.MACRO), (choice,))
        if not is_automatic:
            draft.assumptions.append("the user's BEARER_TOKEN_FILE is taken to be set")


def _set_oauth_services(draft: JobDraft) -> None:
    """Set OAuthServicesNeeded, in which a service that has handles stands once for each, as `name*handle`."""
    setting = draft.command("use_oauth_services")
    if setting is None:
        return
    services = {word.text.lower(): word.text for word in setting.value.words()}
    needed: dict[str, str] = {}
    for variable in draft.description.named(""):
        option = _OAUTH_OPTION.fullmatch(variable.name)
        if option and option[1].lower() in services:
            draft.description.as_written(variable.name)  # This marks it as read.
            name = "*".join(filter(None, option.groups()))
            needed.setdefault(name.lower(), name)
    covered = {key.partition("*")[0] for key in needed}
    needed.update((key, name) for key, name in services.items() if key not in covered)
    draft.set("OAuthServicesNeeded", ",".join(needed[key] for key in sorted(needed)), setting)
    draft.assumptions.append("the credd is taken to hold the user's OAuth tokens")
