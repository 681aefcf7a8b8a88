"""Random security settings, map files and clients, from a small world in which they often meet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from random import Random

from condorlint.catalog.security import COMMAND_LEVELS
from scripts.fuzz.access_cases import SERVER, Case

_PLACES = [
    ("127.0.0.1", SERVER),
    ("127.0.1.10", "ap1.example.org"),
    ("127.0.2.1", "wn001.example.org"),
    ("127.0.2.200", "wn002.example.org.other.net"),
    ("127.8.0.5", "submit.partner.example.net"),
    ("127.8.0.6", "127.0.2.6.pool.example.net"),
    ("127.9.0.9", None),
]
_ALICE, _ISSUER = "/DC=org/DC=example/CN=Alice Smith", "https://tokens.example.org"
_PRINCIPALS = {
    "FS": ["alice", "bob", "root", "condor"],
    "SSL": [_ALICE, _ALICE + "son", "/DC=org/CN=wn001.example.org", "/O=Other/CN=bob", "unauthenticated"],
    "SCITOKENS": [f"{_ISSUER},pilot", f"{_ISSUER}/cms,alice", f"{_ISSUER}.other.net,Bob@Example.ORG"],
    "IDTOKENS": ["alice@example.org", "condor@example.org", "condor_pool@Other.NET", "bob"],
    "CLAIMTOBE": ["alice@example.org", "condor@Other.NET"],
    "PASSWORD": [None],
    "ANONYMOUS": [None],
    "NONE": [None],
}
_USERS = [
    "*",
    "*",
    "*@*",
    "alice@example.org",
    "*@example.org",
    "ALICE@EXAMPLE.ORG",
    "alice@*",
    "alice",
    "a*@example.org",
    "a*@*",
    "*@*.org",
    "*@example",
    "condor@*",
    "condor@example.org",
    "condor_pool@*",
    "condor@password",
    "Condor@other.net",
    "*@unmapped",
    "ssl@unmapped",
    "bob",
    "bob@*",
    "unauthenticated@unmapped",
    "anonymous@*",
    "CONDOR_ANONYMOUS_USER",
    "*example*",
    "**",
    "al?ce@*",
    "*@$(UID_DOMAIN)",
    "guest@*",
    "*.org",
    "pilot@*",
    "*@other.net",
    "*ice@example.org*",
    '"alice@example.org"',
]
_HOSTS = [
    "*",
    "*",
    "*.example.org",
    "*.EXAMPLE.org",
    "wn*.example.org",
    "wn*",
    "*.example.*",
    "*.net",
    "*.*",
    "ap1.example.org",
    "wn001.example.org",
    "node1.example.org",
    "localhost",
    "submit.partner.example.net",
    "nowhere.example.org",
    "ap1",
    "127.0.0.1",
    "127.0.2.1",
    "127.0.2.*",
    "127.*",
    "127.0.2",
    "127.0.",
    "127.0.2.2*",
    "127.0.*.*",
    "*.*.*.*",
    "127.*.2.1",
    "127.0.2.0/24",
    "127.0.2.77/25",
    "127.0.0.0/255.255.0.0",
    "127.0.2/24",
    "127.0.0.0/255.0.255.0",
    "127.0.0.0/0.0.255.255",
    "0.0.0.0/0",
    "127.8.0.5/32",
    "127.0.2.1/40",
    "127.0.2.1-9",
    "::/0",
    "127.0.1.10:9618",
    "<127.0.1.10>",
    "{:local_ips:}",
    "::1",
    "127.000.002.001",
    "127.0.2.1/",
    "wn00?.example.org",
    "$(FULL_HOSTNAME)",
]
_DEMANDS = [
    "REQUIRED",
    "REQUIRED",
    "PREFERRED",
    "PREFERRED",
    "OPTIONAL",
    "OPTIONAL",
    "NEVER",
    "True",
    "none",
    "Off",
    "yes",
    "false",
]
_METHODS = ["FS", "SSL", "SCITOKENS", "IDTOKENS", "PASSWORD", "CLAIMTOBE", "ANONYMOUS"]
_ODD_METHODS = ["token", "IDTOKEN", "scitoken", "ssl", "GSI", "BOGUS", "NTSSPI"]
_TEMPLATES = ["recommended", "recommended_v9_0", "strong", "host_based", "user_based", "recommended(alice)"]
_RESULTS = [
    r"alice",
    r"alice",
    r"condor",
    r"bob@example.org",
    r"guest@Other.NET",
    r"pilot",
    r"\1",
    r"\1@example.org",
    r"\0",
    r"x\2",
    r"$1",
    r"a@B@Example.org",
    r"alice@",
    r"condor_pool@example.org",
    r"guest@unmapped",
    r'"alice"',
    r'"condor@example.org"',
]
_ANY_KEYS = [
    ".*",
    "(.*)",
    "/.*/",
    "/(.*)/",
    "/^(.)/",
    "/(.+)[a-z]/U",
    "/ALICE/i",
    "/alice/g",
    "/(/",
    '"(',
    "/(z*)/",
]
_TLS = [
    "AUTH_SSL_SERVER_CERTFILE = /var/lib/condor/pki/host.crt",
    "AUTH_SSL_SERVER_KEYFILE = /var/lib/condor/pki/host.key",
    "AUTH_SSL_SERVER_CAFILE = /var/lib/condor/pki/ca.crt",
]
_SWITCHES = [
    "LEGACY_ALLOW_SEMANTICS = true",
    "USE_POOL_USERNAME_EQUIVALENT = false",
    "AUTH_SSL_REQUIRE_CLIENT_CERTIFICATE = true",
    "AUTH_SSL_REQUIRE_CLIENT_MAPPING = true",
    "SEC_CLAIMTOBE_INCLUDE_DOMAIN = false",
    "FS_ROOT_TO_CONDOR = false",
    "UID_DOMAIN = Other.NET",
    "SEC_DAEMON_CRYPTO_METHODS = ROT13",
    "SEC_WRITE_CRYPTO_METHODS = blowfish, 3DES",
    "HOSTALLOW_WRITE = *",
]
_SCOPES = {
    "IDTOKENS": [
        [],
        [],
        [],
        ["READ"],
        ["DAEMON"],
        ["advertise_startd", "WRITE"],
        ["WRTIE"],
        ["ADMINISTRATOR"],
    ],
    "SCITOKENS": [
        ["condor:/READ", "condor:/WRITE"],
        [f"condor:/{level}" for level in COMMAND_LEVELS],
        ["condor:/daemon"],
        ["compute.read"],
        ["compute.create", "compute.modify", "compute.cancel"],
        ["compute.create", "compute.read"],
        ["read:/data"],
        [],
    ],
}


class AccessGenerator:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._chance = Random(seed)
        self._one = self._chance.choice

    def cases(self, sites: int, clients: int) -> Iterator[Case]:
        for site in range(sites):
            daemon = self._one(["COLLECTOR", "SCHEDD"])
            files = self._files(daemon)
            for number in range(clients):
                name = f"fuzz-{self._seed}-{site}-{number}"
                yield {"name": name, "files": files, "daemon": daemon, "client": self._client()}

    def _often(self, share: float) -> bool:
        return self._chance.random() < share

    def _client(self) -> Case:
        method = self._one([*_PRINCIPALS, "SSL", "SSL", "SCITOKENS", "FS"])
        address, host = self._one(_PLACES)
        client: Case = {
            "method": method,
            "principal": self._one(_PRINCIPALS[method]),
            "address": address,
            "host": host,
        }
        if method in _SCOPES:
            client["scopes"] = self._one(_SCOPES[method])
        if method == "IDTOKENS" and self._often(0.15):
            client["issuer"] = self._one(["other.net", "EXAMPLE.org"])
        if self._often(0.35):
            client["authentication"] = self._one(["NEVER", "OPTIONAL", "PREFERRED", "PREFERRED"])
        return client

    def _files(self, daemon: str) -> dict[str, str]:
        lines = ["UID_DOMAIN = example.org", "TRUST_DOMAIN = example.org", "CONDOR_HOST = ap1.example.org"]
        lines += [f"SCITOKENS_SERVER_AUDIENCE = {SERVER}:9619", *(_TLS if self._often(0.92) else [])]
        if self._often(0.25):
            lines.append(f"use SECURITY : {self._one(_TEMPLATES)}")
        if self._often(0.85):
            lines.append(
                f"SEC_DEFAULT_AUTHENTICATION_METHODS = {', '.join(self._chance.sample(_METHODS, 7))}"
            )
        lines += [self._setting(daemon) for _ in range(self._chance.randint(0, 5))]
        lines += [self._list(daemon) for _ in range(self._chance.randint(3, 12))]
        lines += [line for line in _SWITCHES if self._often(0.1)]
        files = {}
        if self._often(0.8):
            has_hash_keys = self._often(0.5)
            lines += ["CERTIFICATE_MAPFILE = $(CONFIG_ROOT)/mapfile"]
            lines += [f"CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS = {has_hash_keys}"]
            names = ["mapfile", "more", "maps.d/10-a", "maps.d/9-b", "maps.d/5.bak", "maps.d/0~"]
            files = {name: self._map(has_hash_keys, 8 if name == "mapfile" else 3) for name in names}
        return {"condor_config": "\n".join([*lines, ""]), **files}

    def _name(self, pattern: str, daemon: str) -> str:
        name = pattern.format(self._one([*COMMAND_LEVELS, "DEFAULT", "WRITE", "DAEMON"]))
        reader = self._one([daemon, daemon, "STARTD"])
        return self._one([name] * 6 + [f"{reader}.{name}", f"{name}_{reader}"])

    def _setting(self, daemon: str) -> str:
        if self._often(0.3):
            methods = self._chance.sample(_METHODS * 2 + _ODD_METHODS, self._chance.randint(0, 5))
            return f"{self._name('SEC_{}_AUTHENTICATION_METHODS', daemon)} = {' '.join(methods)}"
        feature = self._one(["AUTHENTICATION"] * 5 + ["ENCRYPTION", "ENCRYPTION", "INTEGRITY", "NEGOTIATION"])
        return f"{self._name('SEC_{}_' + feature, daemon)} = {self._one(_DEMANDS)}"

    def _list(self, daemon: str) -> str:
        entries = [self._entry() for _ in range(self._one([0, 1, 1, 2, 2, 3, 4]))]
        name = self._name(self._one(["ALLOW_{}"] * 3 + ["DENY_{}"]), daemon)
        return f"{name} = {self._one([', ', ' ', ',']).join(entries)}"

    def _entry(self) -> str:
        user, host = self._one(_USERS), self._one(_HOSTS)
        return self._one([user, user, host, host, f"{user}/{host}", f"*/{host}"])

    def _map(self, has_hash_keys: bool, most: int) -> str:
        lines = [
            self._map_line(has_hash_keys != self._often(0.15)) for _ in range(self._chance.randint(0, most))
        ]
        for target in ("maps.d", "more", "gone", "maps.d/*"):
            if self._often(0.25):
                lines.insert(self._chance.randint(0, len(lines)), f"@include {target}")
        start = "\ufeff" if self._often(0.03) else ""
        return start + ("\r\n" if self._often(0.05) else "\n").join(
            [*lines, *([""] if self._often(0.9) else [])]
        )

    def _map_line(self, has_hash_keys: bool) -> str:
        method = self._one(["SSL", "SSL", "SCITOKENS", "SCITOKENS", *_METHODS])
        principal = self._one(_PRINCIPALS[method]) or "CONDOR_ANONYMOUS_USER"
        cut = self._chance.randint(1, len(principal) - 1)
        head, tail = (re.sub(r"[.]", r"\\.", part) for part in (principal[:cut], principal[cut:]))
        pattern = self._one([f"^{head}{tail}$", head, f"^{head}(.*)$", f"(.){tail}", f"^{head}(\\\\w*)"])
        wrapped = "/" + pattern.replace("/", r"\/") + "/" if has_hash_keys else f'"{pattern}"'
        key = self._one([wrapped] * 3 + [f'"{principal}"', principal, self._one(_ANY_KEYS)])
        word = self._one([method] * 12 + [method.lower(), "*", "SCITOKEN", f"#{method}"])
        return self._one([" ", "\t"]).join(
            [word, key, self._one([*_RESULTS, ""]), *(["# note"] * self._often(0.1))]
        )
