"""Whether a client authenticates at a level, and whether it gets as far as the access lists."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.security import DEPENDENT_FEATURES, demand_of, security_words
from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.access.beliefs import NO, YES, Belief, all_of, any_of
from condorlint.pool.access.clients import NO_METHOD, TLS_METHODS, Client
from condorlint.pool.access.decisions import Decision, Ground
from condorlint.pool.access.identities import UNAUTHENTICATED, Identification
from condorlint.pool.access.settings import (
    DEMANDS,
    Demand,
    LevelSetting,
    MethodList,
    level_demand,
    level_methods,
    level_setting,
)
from condorlint.source.certainty import Certainty, Doubt, DoubtKind
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole, hole

_CERTIFICATE = "AUTH_SSL_SERVER_CERTFILE"
_PROTECTIONS = ("ENCRYPTION", "INTEGRITY")


class LevelPolicy(NamedTuple):
    """The `SEC_*` settings of one daemon at one level. A client's own are those of the level CLIENT."""

    authentication: Demand  # raised to that of encryption or integrity, in versions that do so
    protection: Demand  # the stronger of encryption and integrity
    methods: MethodList
    fault: Decision | None  # why nobody can use the level
    certainty: Certainty


class Login(NamedTuple):
    """What a client is at one level, before the access lists are asked."""

    connects: Belief
    identity: str | None  # None if it does not connect. It may have holes.
    method: str | None = None  # None if it does not authenticate
    obstacle: Decision | None = None  # why it does not connect, or why its method is not used

    @property
    def certainty(self) -> Certainty:
        return self.connects.certainty


def level_policy(config: Config, level: str, forces_authentication: bool = False) -> LevelPolicy:
    features = ("AUTHENTICATION", *_PROTECTIONS, "NEGOTIATION")
    demands = {feature: level_demand(config, feature, level) for feature in features}
    authentication, encryption, integrity, _ = demands.values()
    if forces_authentication and authentication.word is not None:
        authentication = authentication._replace(word="REQUIRED")
    protection = max(encryption, integrity, key=_strength)
    crypto = level_setting(config, "SEC_{}_CRYPTO_METHODS", level)
    fault = _invalid(list(demands.values())) or _contradiction(
        {**demands, "AUTHENTICATION": authentication}, crypto
    )
    if behaves(config.version, "encryption-forces-authentication") and authentication.word != "NEVER":
        authentication = max(authentication, protection, key=_strength)
    certainty = Certainty.joined(each.setting.certainty for each in demands.values()) | crypto.certainty
    return LevelPolicy(authentication, protection, level_methods(config, level), fault, certainty)


def _strength(demand: Demand) -> int:
    return DEMANDS.index(demand.word or "NEVER")


def _invalid(demands: list[Demand]) -> Decision | None:
    for word, setting in demands:
        if word is None:
            text = f"the daemon exits, since {setting.knob} cannot be `{shorten(setting.value.text)}`"
            return _decided(Ground.INVALID_SETTING, text, setting)
    return None


def _contradiction(demands: dict[str, Demand], crypto: LevelSetting) -> Decision | None:
    pairs = (
        (demands[basis], demands[each]) for basis, others in DEPENDENT_FEATURES.items() for each in others
    )
    for basis, wanted in pairs:
        if basis.word == "NEVER" and wanted.word == "REQUIRED":
            text = f"nobody can connect: {wanted.setting.knob} is REQUIRED, but {basis.setting.knob} is NEVER"
            return _decided(Ground.UNUSABLE_LEVEL, text, basis.setting)
    known = security_words("CRYPTO_METHODS")  # HTCondor knows them in upper case only.
    words = [word.text for word in crypto.value.words()]
    if words and not any(has_hole(word) or word in known for word in words):
        text = f"nobody can connect: {crypto.knob} names no cipher that HTCondor has"
        return _decided(Ground.UNUSABLE_LEVEL, text, crypto)
    return None


def _decided(ground: Ground, text: str, setting: LevelSetting) -> Decision:
    return Decision(ground, text, setting.span, setting.knob)


def has_certificate(config: Config) -> Belief:
    """A certificate that the site names is taken to exist. Whether the default one does, no file shows."""
    with watching(config) as reads:
        if config.is_set(_CERTIFICATE):
            return YES
        if not config.value(_CERTIFICATE):
            return NO.resting_on(reads.own)
    remedy = f"set {_CERTIFICATE}, or give it with -D, if it has one"
    doubt = Doubt(DoubtKind.UNKNOWN_VALUE, "whether the daemon has a host certificate", None, remedy)
    return Belief.doubted(not config.is_complete, doubt)


class Handshake:
    """One client's attempt to connect at one level. `certificate` says whether the daemon has one."""

    def __init__(self, config: Config, policy: LevelPolicy, client: Client, certificate: Belief) -> None:
        self._config = config
        self._policy = policy
        self._client = client
        self._certificate = certificate
        self._doubts = policy.certainty

    def run(self, identification: Identification) -> Login:
        login = self._negotiate(identification)
        return login._replace(connects=login.connects.resting_on(self._doubts))

    def _negotiate(self, identification: Identification) -> Login:
        policy, client = self._policy, self._client
        if policy.fault is not None:
            return _dropped(policy.fault)
        ours, setting = policy.authentication
        theirs = "NEVER" if client.method == NO_METHOD else client.authentication
        if theirs == "NEVER":
            return self._without_credentials()
        if ours == "NEVER":
            text = f"{setting.knob} is NEVER"
            if theirs == "REQUIRED":
                return _dropped(
                    _decided(Ground.DEMANDS, f"the client requires authentication, but {text}", setting)
                )
            return _nameless(_decided(Ground.DEMANDS, text, setting))
        if ours == theirs == "OPTIONAL":
            text = f"neither side asks to authenticate: {setting.knob} is OPTIONAL"
            return _nameless(_decided(Ground.DEMANDS, text, setting))
        return self._authenticate(identification, is_required="REQUIRED" in (ours, theirs))

    def _without_credentials(self) -> Login:
        policy, client = self._policy, self._client
        has_none = client.method == NO_METHOD and client.authentication != "NEVER"
        # A client that merely lacks credentials can still encrypt, but one that is set to NEVER cannot.
        for word, setting in (policy.authentication, *([] if has_none else [policy.protection])):
            if word == "REQUIRED":
                is_forced = demand_of(setting.value.text or "OPTIONAL") != word
                cause = (
                    "the job queue requires authentication" if is_forced else f"{setting.knob} is REQUIRED"
                )
                lack = "has no credentials" if has_none else "never authenticates"
                return _dropped(_decided(Ground.DEMANDS, f"{cause}, and the client {lack}", setting))
        if has_none and policy.authentication.word == "PREFERRED" and not client.is_adaptable:
            return self._attempt_without_token()
        return Login(YES, UNAUTHENTICATED)

    def _attempt_without_token(self) -> Login:
        """A tool without credentials still offers IDTOKENS, and then fails at it."""
        policy = self._policy
        offered = self._offers("IDTOKENS")
        has_any = any_of(map(self._offers, policy.methods.methods))
        self._doubts |= offered.certainty | has_any.certainty
        is_fatal = behaves(self._config.version, "failed-authentication-ends-connection")
        if has_any.value is False or (offered.value is not False and not is_fatal):
            return Login(YES, UNAUTHENTICATED)
        setting = policy.authentication.setting
        text = f"{setting.knob} is PREFERRED, and no method works; a client that is set to NEVER skips that"
        return _dropped(_decided(Ground.NO_COMMON_METHOD, text, setting))

    def _authenticate(self, identification: Identification, is_required: bool) -> Login:
        config, method = self._config, self._client.method
        offered = self._offers(method)
        self._doubts |= offered.certainty
        if offered.value is None:
            return Login(Belief(None), hole(offered.certainty.doubts[0].text), method)
        if not offered.value:
            return self._without_common_method(is_required)
        failure = identification.failure
        if method in TLS_METHODS:
            self._doubts |= self._certificate.certainty
            if not self._certificate.value:
                failure = _lacks_certificate(Ground.METHOD_FAILED, method)
        self._doubts |= identification.certainty
        is_fatal = is_required or behaves(config.version, "failed-authentication-ends-connection")
        if failure is not None:
            return _dropped(failure) if is_fatal else _nameless(failure)
        if identification.may_fail:
            label = identification.certainty.doubts[0].text
            return Login(Belief(None if is_fatal else True), hole(label), method)
        return Login(YES, identification.identity, method)

    def _offers(self, method: str) -> Belief:
        listed = self._policy.methods
        is_listed = Belief(method in listed.methods, listed.setting.certainty)
        if not is_listed.value and listed.is_open:
            is_listed = Belief(None, self._config.unknowns.within(listed.setting.value.text))
        elif not is_listed.value and listed.setting.span is None:
            is_listed = is_listed.resting_on(self._config.doubts.undefined(listed.setting.knob, None))
        return all_of((is_listed, self._certificate if method == "SSL" else YES))

    def _without_common_method(self, is_required: bool) -> Login:
        method, (methods, setting) = self._client.method, self._policy.methods
        if method in methods:
            decision = _lacks_certificate(Ground.NO_COMMON_METHOD, method)
        else:
            knob = setting.knob if setting.span else "SEC_DEFAULT_AUTHENTICATION_METHODS, by default,"
            has = f"has only {', '.join(methods)}" if methods else "has no method that works"
            decision = _decided(Ground.NO_COMMON_METHOD, f"{method} is not accepted: {knob} {has}", setting)
        if is_required:
            return _dropped(decision)
        has_any = any_of(map(self._offers, methods))  # A daemon with no method at all does not authenticate.
        self._doubts |= has_any.certainty
        return _dropped(decision) if has_any.value else _nameless(decision)


def _lacks_certificate(ground: Ground, method: str) -> Decision:
    return Decision(ground, f"{method} needs a host certificate in {_CERTIFICATE}")


def _dropped(decision: Decision) -> Login:
    return Login(NO, None, None, decision)


def _nameless(decision: Decision) -> Login:
    return Login(YES, UNAUTHENTICATED, None, decision)
