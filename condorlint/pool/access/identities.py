"""From a client's principal to its identity."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from condorlint.catalog.file_names import CERTIFICATE_MAP
from condorlint.catalog.security import PASSWORD_IDENTITY, authentication_methods
from condorlint.catalog.switches import behaves
from condorlint.classad.map_files.parser import KeyMode, MapEntry
from condorlint.classad.map_files.table import MapLookup
from condorlint.config.configuration import Config
from condorlint.config.map_paths import Presence
from condorlint.config.maps import HASH_KEYS, LoadedMap, certificate_map
from condorlint.config.unknowns import ASK_THE_POOL
from condorlint.config.watching import watching
from condorlint.pool.access.clients import NO_CERTIFICATE, TLS_METHODS, Client
from condorlint.pool.access.decisions import Decision, Ground
from condorlint.pool.access.wildcards import folded
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.holes import HoleKind, has_hole, hole, hole_label

UNMAPPED = "unmapped"
UNAUTHENTICATED = f"unauthenticated@{UNMAPPED}"
UNLISTED_CERTIFICATE = f"ssl@{UNMAPPED}"
_ANONYMOUS = "CONDOR_ANONYMOUS_USER"
_LONGEST_RESULT = 255


class Identification(NamedTuple):
    """What one method makes of a client."""

    identity: str = ""  # It may have holes. Empty if the method fails.
    failure: Decision | None = None
    principal: str | None = None  # what was looked up in the map
    line: MapEntry | None = None  # the line that gave the identity
    certainty: Certainty = CERTAIN
    may_fail: bool = False  # An unknown decides whether the method succeeds at all.


class Identities:
    """Gives clients their identities, as one daemon does."""

    def __init__(self, config: Config) -> None:
        self._config = config

    @cached_property
    def _loaded(self) -> tuple[LoadedMap | None, Certainty]:
        with watching(self._config) as reads:
            return certificate_map(self._config), reads.own

    @property
    def map(self) -> LoadedMap | None:
        return self._loaded[0]

    @cached_property
    def map_in_other_mode(self) -> LoadedMap | None:
        """The map as it would be read if the hash-keys knob were the other way."""
        if self.map is None:
            return None
        with watching(self._config):
            is_literal = self.map.mode is KeyMode.HASH_KEYS
            return certificate_map(self._config, KeyMode.PATTERNS if is_literal else KeyMode.HASH_KEYS)

    def identify(self, client: Client) -> Identification:
        with watching(self._config) as reads:
            found = self._identify(client)
        return found._replace(certainty=found.certainty | reads.own)

    def _identify(self, client: Client) -> Identification:
        config, method = self._config, client.method
        if not authentication_methods()[method].is_mapped:
            return self._token(client) if method == "IDTOKENS" else Identification(self._password_identity())
        has_no_certificate = (method, client.principal) == ("SSL", NO_CERTIFICATE)
        if has_no_certificate and config.boolean(knob := "AUTH_SSL_REQUIRE_CLIENT_CERTIFICATE", False):
            return self._failure(f"the client has no certificate, and {knob} is true", knob)
        principal = self._principal(client)
        found, certainty = self._look_up(method, principal)
        needs_map = method in TLS_METHODS and not has_no_certificate
        if needs_map and self.map is None:
            certainty |= config.doubts.undefined(CERTIFICATE_MAP, None)
        if found.gaps and needs_map and self.map is not None and self.map.presence is not Presence.NOT_HERE:
            may_fail = found.entry is None and self._unlisted(client, principal).failure is not None
            outcome = Identification(hole(found.gaps[0].label), may_fail=may_fail)
        elif found.entry is None:
            outcome = self._unlisted(client, principal)
        elif method == "SCITOKENS" and found.result.startswith("PLUGIN:"):
            outcome = self._by_plugin(found.entry.result.span)._replace(line=found.entry)
        elif found.result or found.entry.result.text.endswith("\\"):
            outcome = Identification(self.identity_of_result(found.result), line=found.entry)
        else:  # The result is a group that matched nothing.
            outcome = Identification(self._own_identity(client, principal), line=found.entry)
        return outcome._replace(principal=principal, certainty=outcome.certainty | certainty)

    def _token(self, client: Client) -> Identification:
        domain = self._config.value("TRUST_DOMAIN")
        identity = _with_lower_domain(client.principal)
        if client.issuer is None or client.issuer == domain.text:
            return Identification(identity)
        if has_hole(domain.text):
            return Identification(
                identity, certainty=self._config.unknowns.within(domain.text), may_fail=True
            )
        text = f"the token's issuer is not the TRUST_DOMAIN, `{shorten(domain.text)}`"
        return self._failure(text, "TRUST_DOMAIN")

    def _password_identity(self) -> str:
        if behaves(self._config.version, "password-has-own-domain"):
            return PASSWORD_IDENTITY
        return f"condor_pool@{self._local_domain}"

    @property
    def _local_domain(self) -> str:
        return folded(self._config.value("UID_DOMAIN").text)

    def _principal(self, client: Client) -> str:
        name = client.principal
        if client.method in ("FS", "FS_REMOTE") and name == "root":
            return "condor"  # A tool that root starts switches to this account, whatever the daemon does.
        if client.method == "ANONYMOUS":
            return _ANONYMOUS
        if client.method != "CLAIMTOBE":
            return name
        if self._claims_have_domains:
            return name if "@" in name else f"{name}@{self._config.value('UID_DOMAIN').text}"
        return name if behaves(self._config.version, "claimtobe-sends-domain") else name.partition("@")[0]

    @property
    def _claims_have_domains(self) -> bool:
        return self._config.boolean("SEC_CLAIMTOBE_INCLUDE_DOMAIN", False)

    def _look_up(self, method: str, principal: str) -> tuple[MapLookup, Certainty]:
        config = self._config
        loaded, certainty = self._loaded
        if loaded is None:
            return MapLookup(), certainty
        if has_hole(principal):
            has_lines = bool(loaded.table.lines_for(method))
            return MapLookup(), certainty | (config.unknowns.within(principal) if has_lines else CERTAIN)
        found = loaded.table.find(method, principal)
        if found.entry is None and method == "SCITOKENS" and self._forgives_slash:
            found = loaded.table.find(method, principal + "/")
        certainty |= Certainty.of(self._gap_doubt(gap.label, gap.span) for gap in found.gaps)
        if config.doubts.may_lack_names and not config.is_set(HASH_KEYS):
            other = self.map_in_other_mode
            if other is not None and other.table.find(method, principal).result != found.result:
                certainty |= config.doubts.undefined(HASH_KEYS, None)
        return found, certainty

    def _gap_doubt(self, label: str, span: Span) -> Doubt:
        unknowns = self._config.unknowns
        if not unknowns.knows(label):
            is_tag = span.file.tag is not None or hole_label(label).kind is HoleKind.TAG
            kind = DoubtKind.TEMPLATE_TAG if is_tag else DoubtKind.NOT_MODELLED
            unknowns.describe(
                Doubt(kind, label, span, "give its variables with --vars" if is_tag else ASK_THE_POOL)
            )
        return unknowns.about([label]).doubts[0]

    @property
    def _forgives_slash(self) -> bool:
        config = self._config
        return behaves(config.version, "scitokens-may-add-slash") and config.boolean(
            "SEC_SCITOKENS_ALLOW_EXTRA_SLASH", False
        )

    def _unlisted(self, client: Client, principal: str) -> Identification:
        """Return what becomes of a principal that no line matches."""
        config, loaded = self._config, self.map
        if client.method == "SCITOKENS":
            plugins = config.value("SEC_SCITOKENS_PLUGIN_NAMES")
            if plugins and loaded is None:
                return self._by_plugin(plugins.span())
            if plugins and loaded is not None and not loaded.parts:  # The plugins are then never asked.
                return Identification(self._own_identity(client, principal))
            if loaded is None:
                return self._failure(f"a SciToken must be mapped, and {CERTIFICATE_MAP} is not set", None)
            return self._failure("a SciToken must be mapped, and no line matches it", CERTIFICATE_MAP)
        knob = "AUTH_SSL_REQUIRE_CLIENT_MAPPING"
        is_certificate = client.method == "SSL" and principal != NO_CERTIFICATE
        if is_certificate and config.default(knob) is not None and config.boolean(knob, False):
            return self._failure(f"no line of the map matches the certificate, and {knob} is true", knob)
        return Identification(self._own_identity(client, principal))

    def _own_identity(self, client: Client, principal: str) -> str:
        method = client.method
        if method in TLS_METHODS:
            return UNAUTHENTICATED if principal == NO_CERTIFICATE else f"{method.lower()}@{UNMAPPED}"
        if method == "CLAIMTOBE":
            return _with_lower_domain(principal) if self._claims_have_domains else principal
        if method == "KERBEROS":
            return self._kerberos_identity(principal)
        return principal if method == "ANONYMOUS" else f"{principal}@{self._local_domain}"

    def _kerberos_identity(self, principal: str) -> str:
        value = self._config.value
        name, _, realm = principal.rpartition("@")
        name = name.partition("/")[0]
        server_user = value("KERBEROS_SERVER_USER").text
        if server_user and principal == value("KERBEROS_SERVER_PRINCIPAL").text:
            name = server_user
        elif name == (value("KERBEROS_SERVER_SERVICE").text or "host"):
            name = server_user or "condor"
        if realms := value("KERBEROS_MAP_FILE"):
            label = f"the domain that KERBEROS_MAP_FILE gives {realm}"
            self._config.unknowns.describe(Doubt(DoubtKind.NOT_MODELLED, label, realms.span(), ASK_THE_POOL))
            return f"{name}@{hole(label)}"
        return f"{name}@{folded(realm)}"

    def identity_of_result(self, result: str) -> str:
        """Return the identity that a map's result gives."""
        result = result if has_hole(result) else result[:_LONGEST_RESULT]
        if "@" not in result:
            return f"{result}@{self._local_domain}"
        if behaves(self._config.version, "identities-split-at-last-at"):
            return _with_lower_domain(result)
        user, _, domain = result.partition("@")
        return f"{user}@{folded(domain)}"

    def _by_plugin(self, span: Span) -> Identification:
        doubt = Doubt(DoubtKind.HOOK, "what the SciTokens plugins answer", span, ASK_THE_POOL)
        self._config.unknowns.describe(doubt)
        return Identification(hole(doubt.text), certainty=Certainty((doubt,)), may_fail=True)

    def _failure(self, text: str, knob: str | None) -> Identification:
        span = self._config.raw(knob).span() if knob and self._config.is_set(knob) else None
        return Identification(failure=Decision(Ground.METHOD_FAILED, text, span, knob))


def _with_lower_domain(identity: str) -> str:
    user, at, domain = identity.rpartition("@")
    return f"{user}@{folded(domain)}" if at else identity
