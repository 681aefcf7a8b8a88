"""Authentication methods and identities that a version has dropped."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.security import PASSWORD_IDENTITY
from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.lint.findings import Confidence, Finding, Label, Severity, replacing
from condorlint.lint.registry import rule, whole_site
from condorlint.model.access import AccessList, access_lists, daemon_access, security_settings
from condorlint.model.knobs.names import is_written
from condorlint.model.knobs.retirements import is_under_version_test
from condorlint.project.site import Site
from condorlint.source.files import SourceFile, Span
from condorlint.source.holes import has_hole

_OLD_USER = "condor_pool@"
_MAX_RELATED = 3


@rule("removed-authentication-method", Severity.ERROR, over=whole_site)
def removed_authentication_method(config: Config, site: Site) -> Iterator[Finding]:
    """A list of authentication methods names GSI, which HTCondor no longer has.

    The method is skipped, so whoever has only a grid certificate cannot connect. It is an error when
    the list has no other method, and `info` unless a version is chosen. A file gets one finding.

    Bad:
        SEC_DEFAULT_AUTHENTICATION_METHODS = FS, GSI

    Good:
        SEC_DEFAULT_AUTHENTICATION_METHODS = FS, SSL
    """
    if behaves(site.version, "gsi-authentication"):
        return
    by_file: dict[SourceFile, dict[Span, tuple[str, bool]]] = {}
    for setting in security_settings(site):
        definition = setting.value.definition
        if setting.feature == "AUTHENTICATION_METHODS" and not is_under_version_test(definition):
            for span in (word.span() for word in setting.words if word.text.upper() == "GSI"):
                by_file.setdefault(span.outermost.file, {}).setdefault(
                    span, (definition.name, len(setting.words) == 1)
                )
    for uses in by_file.values():
        first, *others = sorted(uses, key=lambda span: not uses[span][1])
        name, is_alone = uses[first]
        yield Finding(
            f"{name} names GSI, which HTCondor {site.version} does not have",
            Label(first),
            [Label(span, "and here") for span in others[:_MAX_RELATED]],
            effect="nobody can authenticate" if is_alone else "the method is skipped",
            help="use IDTOKENS, SCITOKENS or SSL instead",
            severity=None if is_alone else Severity.WARNING,
            confidence=None if site.version_is_chosen else Confidence.LOW,
        )


@rule("changed-identity", Severity.WARNING, over=whole_site)
def changed_identity(config: Config, site: Site) -> Iterator[Finding]:
    """An access list expects the pool password's old identity, `condor_pool@<UID_DOMAIN>`.

    Since HTCondor 23.9, daemons that authenticate with PASSWORD are `condor@password`. A list that
    admits only the old name refuses them once both ends are upgraded. Keep both names while the pool is
    mixed. `condor_pool@*` needs no change, since HTCondor takes it to cover `condor@*` too. Unless a
    version is chosen, this is `info`.

    Bad:
        SEC_DEFAULT_AUTHENTICATION_METHODS = FS, PASSWORD
        ALLOW_DAEMON = condor_pool@example.org

    Good:
        SEC_DEFAULT_AUTHENTICATION_METHODS = FS, PASSWORD
        ALLOW_DAEMON = condor_pool@example.org, condor@password
    """
    if not behaves(site.version, "password-has-own-domain") or not _uses_password(site):
        return
    by_file: dict[SourceFile, dict[Span, str]] = {}
    for access in access_lists(site):
        definition = access.value.definition
        old = [each for each in access.entries if each.user.startswith(_OLD_USER) and is_written(each.word)]
        if old and not is_under_version_test(definition) and not _covers_new_identity(site, access):
            span = old[0].word.span()
            by_file.setdefault(span.outermost.file, {}).setdefault(span, definition.name)
    for uses in by_file.values():
        first, *others = uses
        is_plain = not others and first.text.startswith(_OLD_USER) and "/" not in first.text
        yield Finding(
            f"{uses[first]} names condor_pool, but PASSWORD authenticates as {PASSWORD_IDENTITY} since 23.9",
            Label(first),
            [Label(span, "and here") for span in others[:_MAX_RELATED]],
            effect="the entry no longer matches daemons that use the pool password",
            help=f"add `{PASSWORD_IDENTITY}` to the list",
            fix=replacing(first, f"{first.text}, {PASSWORD_IDENTITY}") if is_plain else None,
            confidence=None if site.version_is_chosen else Confidence.LOW,
        )


def _uses_password(site: Site) -> bool:
    return any(word.text.upper() == "PASSWORD" for each in security_settings(site) for word in each.words)


def _covers_new_identity(site: Site, access: AccessList) -> bool:
    matcher = daemon_access(site, access.value.config).lists.matcher
    # One host does not stand in for the pool.
    entries = (each for each in access.entries if each.user != "*" or each.host == "*" or has_hole(each.host))
    return any(
        matcher.user_matches(each, PASSWORD_IDENTITY).value and not has_hole(each.user) for each in entries
    )
