"""Lines of a map that HTCondor drops, misreads, or never gets to."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.lint.findings import Confidence, Finding, Fix, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.maps.flaws import MapFlaw, MapFlawKind, Weight
from condorlint.model.maps.review import flaws_of
from condorlint.project.site import Site
from condorlint.source.characters import shorten

_CONFIDENCE = {
    Weight.PROVED: Confidence.HIGH,
    Weight.LIKELY: Confidence.MEDIUM,
    Weight.SLIGHT: Confidence.LOW,
}


def _finding(flaw: MapFlaw) -> Finding:
    fix = None
    if flaw.repairs:
        text = flaw.repairs[0].replacement
        fix = Fix(f"write `{shorten(text, 100)}`" if text else "remove the carriage returns", flaw.repairs)
    related = [Label(span, message) for span, message in flaw.related]
    confidence = _CONFIDENCE[flaw.weight]
    return Finding(
        flaw.message, Label(flaw.span), related, "", flaw.effect, flaw.help, fix, None, confidence, flaw.habit
    )


@rule("dropped-map-line", Severity.ERROR, over=flaws_of(MapFlawKind.DROPPED))
def dropped_map_line(flaw: MapFlaw, site: Site) -> Iterator[Finding]:
    """HTCondor leaves a line out of a map.

    A line needs three fields: method, principal and result. One with fewer, with a quote or a slash that
    is never closed, or with a pattern that does not compile, is logged and skipped. Its clients then stay
    unmapped, or fall to a later line.

    Bad:
        # condor_mapfile
        SSL "^/DC=org/CN=Alice Smith$"

    Good:
        # condor_mapfile
        SSL "^/DC=org/CN=Alice Smith$" alice
    """
    yield _finding(flaw)


@rule("ignored-map-include", Severity.ERROR, over=flaws_of(MapFlawKind.INCLUDE))
def ignored_map_include(flaw: MapFlaw, site: Site) -> Iterator[Finding]:
    """An `@include` in a map loads nothing, or a folder brings in a backup.

    `@include` takes one file or folder, relative to the including file. It knows no wildcards and no
    macros, and does nothing in a file that is itself included. A map file that does not exist counts as
    empty. In a folder, names that end in `~` or `.rpmsave` are skipped, but `.bak` is read.

    Bad:
        # condor_mapfile
        @include /etc/condor/mapfiles.d/*.conf

    Good:
        # condor_mapfile
        @include /etc/condor/mapfiles.d/
    """
    yield _finding(flaw)


@rule("unused-map-method", Severity.WARNING, over=flaws_of(MapFlawKind.METHOD))
def unused_map_method(flaw: MapFlaw, site: Site) -> Iterator[Finding]:
    r"""A line of a map starts with a method that is never looked up.

    The map knows each method by one name, so `SCITOKEN`, which a list of methods accepts, is not found
    there. `IDTOKENS` and `PASSWORD` identities are never mapped, and `*` is no wildcard. `GSI` is gone,
    which is `info` unless a version is chosen. In a map for `userMap`, lines start with `*`.

    Bad:
        # condor_mapfile
        SCITOKEN ^https://tokens\.example\.org, pilot

    Good:
        # condor_mapfile
        SCITOKENS ^https://tokens\.example\.org, pilot
    """
    yield _finding(flaw)


@rule("wrong-map-syntax", Severity.WARNING, over=flaws_of(MapFlawKind.MODE))
def wrong_map_syntax(flaw: MapFlaw, site: Site) -> Iterator[Finding]:
    r"""A principal is written for the other of the two ways in which a map is read.

    By default every principal is a pattern, and slashes around it are part of it. With
    `CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS`, in HTCondor-CE, and in maps for `userMap`, only `/text/` is a
    pattern, and anything else is compared letter for letter. Where the files do not show the mode, only
    what is wrong in both is reported.

    Bad:
        # condor_mapfile
        SCITOKENS /^https:\/\/tokens\.example\.org,/ pilot

    Good:
        # condor_mapfile
        SCITOKENS "^https://tokens\.example\.org," pilot
    """
    yield _finding(flaw)


@rule("split-map-field", Severity.WARNING, over=flaws_of(MapFlawKind.SPLIT))
def split_map_field(flaw: MapFlaw, site: Site) -> Iterator[Finding]:
    r"""A field of a map ends earlier than was meant, so that the wrong text becomes the result.

    A field ends at a space unless it is in double quotes, and whatever follows the third is ignored. With
    hash keys, a pattern ends at its first unescaped `/`: `/^https://tokens.example.org,/` is the pattern
    `^https:`, which maps every issuer to one user. Any flag but `i` and `U` becomes the result too.

    Bad:
        # condor_mapfile
        SSL ^/DC=org/CN=Alice Smith$ alice

    Good:
        # condor_mapfile
        SSL "^/DC=org/CN=Alice Smith$" alice
    """
    yield _finding(flaw)


@rule("bad-map-result", Severity.WARNING, over=flaws_of(MapFlawKind.RESULT))
def bad_map_result(flaw: MapFlaw, site: Site) -> Iterator[Finding]:
    r"""The result of a map's line holds text that is never replaced.

    Only `\0` to `\9` are filled in, and only if the pattern has that group. `$1`, `$(UID_DOMAIN)` and a
    missing group stay as they are written, so all the line's clients share one odd name. A carriage
    return at the end of the line stays too.

    Bad:
        # condor_mapfile
        KERBEROS ^([a-z]+)@EXAMPLE\.ORG$ $1

    Good:
        # condor_mapfile
        KERBEROS ^([a-z]+)@EXAMPLE\.ORG$ \1
    """
    yield _finding(flaw)


@rule("unmatchable-principal", Severity.WARNING, over=flaws_of(MapFlawKind.UNMATCHABLE))
def unmatchable_principal(flaw: MapFlaw, site: Site) -> Iterator[Finding]:
    r"""No client has the principal that a line of a map looks for.

    That of a SciToken is `issuer,subject`, so the issuer alone is never the whole of it. That of a
    certificate is spelt `/DC=org/CN=Name`. In a pattern, `*` repeats the character before it, unlike in a
    shell. Macros and single quotes mean nothing in a map.

    Bad:
        # condor_mapfile
        SCITOKENS ^https://tokens\.example\.org$ pilot

    Good:
        # condor_mapfile
        SCITOKENS ^https://tokens\.example\.org, pilot
    """
    yield _finding(flaw)


@rule(
    "unreachable-map-line", Severity.WARNING, over=flaws_of(MapFlawKind.UNREACHABLE, MapFlawKind.UNCOMPARED)
)
def unreachable_map_line(flaw: MapFlaw, site: Site) -> Iterator[Finding]:
    """Earlier lines of a map match every principal that this one does.

    The first matching line of a method wins; a literal has no priority, and the files of a folder are read
    in character order. So a ban must come before the grant that it limits. It is `info` if both lines give
    the same result, and also when the budget for comparing lines runs out.

    Bad:
        # condor_mapfile
        SSL ^/DC=org/ guest
        SSL ^/DC=org/CN=Alice$ alice

    Good:
        # condor_mapfile
        SSL ^/DC=org/CN=Alice$ alice
        SSL ^/DC=org/ guest
    """
    yield _finding(flaw)


@rule("loose-map-pattern", Severity.WARNING, over=flaws_of(MapFlawKind.LOOSE))
def loose_map_pattern(flaw: MapFlaw, site: Site) -> Iterator[Finding]:
    r"""A pattern of a map admits more than it seems to.

    Patterns are not anchored, so `/CN=Alice` also maps `/CN=Alice2`. Each finding names a principal that
    the line really matches, and that no earlier line takes. It is a warning if anybody can get that
    principal, by running a token issuer of their own, or if the lists give its identity more than a
    user's rights. `SSL .*` also maps clients that have no certificate. The rest is `info`.

    Bad:
        # condor_mapfile
        SCITOKENS https://tokens\.example\.org pilot

    Good:
        # condor_mapfile
        SCITOKENS ^https://tokens\.example\.org, pilot
    """
    yield _finding(flaw)
