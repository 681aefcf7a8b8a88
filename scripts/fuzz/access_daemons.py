"""Put access cases to real daemons. This half of the fuzzer runs as root, inside a throwaway sandbox.

It needs only the standard library. It reads /case/cases.json, and writes /case/recorded.json. It replaces
/etc/hosts and /etc/passwd and adds loopback addresses, so the sandbox must have its own mounts and network.
"""

from __future__ import annotations

import base64
import ctypes
import fcntl
import itertools
import json
import os
import pwd
import re
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import Any

Case = dict[str, Any]

LEVELS = ["READ", "WRITE", "ADMINISTRATOR", "CONFIG", "DAEMON", "NEGOTIATOR"]
LEVELS += ["ADVERTISE_STARTD", "ADVERTISE_SCHEDD", "ADVERTISE_MASTER"]
SERVER = "node1.example.org"
PKI = Path("/var/lib/condor/pki")
PASSWORDS = Path("/etc/condor/passwords.d")
_NEW_KEY = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
_IDENTITY = re.compile(r'(?m)^Remote Mapping: +(.*)$|"DENIED" from server for user (.*) using ')
_MS_BIND, _SIOCSIFADDR = 4096, 0x8916
_WAIT_SECONDS = 60


def run(*command: object, **options: Any) -> bytes:
    return bytes(subprocess.run(list(map(str, command)), check=True, capture_output=True, **options).stdout)


def environment(config: object, knobs: dict[str, object]) -> dict[str, str]:
    settings = {f"_CONDOR_{name}": str(value) for name, value in knobs.items()}
    return {"PATH": "/usr/sbin:/usr/bin", "CONDOR_CONFIG": str(config), **settings}


def cover(path: str, text: str) -> None:
    copy = Path("/tmp", Path(path).name)
    copy.write_text(text)
    if ctypes.CDLL(None, use_errno=True).mount(bytes(copy), path.encode(), None, _MS_BIND, None):
        raise OSError(ctypes.get_errno(), f"cannot cover {path}")


def prepare(clients: list[Case]) -> None:
    """Make the clients' hosts and accounts, the pool's key, a certificate authority and the issuers."""
    if [name for _, name in socket.if_nameindex() if name != "lo"]:
        raise SystemExit("this must run in a sandbox that has no network but loopback")
    hosts = {"127.0.0.1": f"{SERVER} localhost"}
    for client in clients:
        if client["address"] not in hosts:
            hosts[client["address"]] = client["host"]
            name, address = f"lo:{len(hosts)}".encode(), socket.inet_aton(client["address"])
            with socket.socket() as handle:
                fcntl.ioctl(handle, _SIOCSIFADDR, struct.pack("16sH2x4s16x", name, socket.AF_INET, address))
    cover("/etc/hosts", "".join(f"{address} {host}\n" for address, host in hosts.items() if host))
    cover("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n")
    names = {each["principal"] for each in clients if each["method"] == "FS"}
    names -= {each.pw_name for each in pwd.getpwall()}
    accounts = [f"{name}:x:{uid}:100::/tmp:/bin/sh\n" for uid, name in enumerate(sorted(names), 5000)]
    cover("/etc/passwd", Path("/etc/passwd").read_text() + "".join(accounts))
    (PASSWORDS / "POOL").write_text(os.urandom(32).hex())
    (PASSWORDS / "POOL").chmod(0o600)
    PKI.mkdir()
    run(
        "openssl",
        "req",
        "-x509",
        *_NEW_KEY,
        "-subj",
        "/CN=CA",
        "-keyout",
        "ca.key",
        "-out",
        "ca.crt",
        cwd=PKI,
    )
    certify(f"/CN={SERVER}", PKI / "host")
    run("openssl", "genrsa", "-out", PKI / "issuer.key", 2048)
    for issuer in {each["principal"].split(",")[0] for each in clients if each["method"] == "SCITOKENS"}:
        trust(issuer)
    run("chown", "-R", "condor:", PKI)


def certify(subject: str, stem: Path) -> None:
    authority = ["-CA", PKI / "ca.crt", "-CAkey", PKI / "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    files = ["-keyout", f"{stem}.key", "-out", f"{stem}.crt"]
    run("openssl", "req", "-x509", *_NEW_KEY, *authority, "-subj", subject, *files)


def encoded(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def trust(issuer: str) -> None:
    """Put our key into the SciTokens cache, so that the daemon never asks the issuer."""
    modulus = run("openssl", "rsa", "-in", PKI / "issuer.key", "-noout", "-modulus").decode().split("=")[1]
    key = {"kty": "RSA", "alg": "RS256", "kid": "k", "e": "AQAB", "n": encoded(bytes.fromhex(modulus))}
    library, error = ctypes.CDLL("libSciTokens.so.0"), ctypes.c_char_p()
    library.scitoken_config_set_str(b"keycache.cache_home", bytes(PKI), ctypes.byref(error))
    if library.keycache_set_jwks(issuer.encode(), json.dumps({"keys": [key]}).encode(), ctypes.byref(error)):
        raise RuntimeError(error.value)


def scitoken(principal: str, scope: str) -> bytes:
    issuer, subject = principal.split(",", 1)
    now = int(time.time())
    claims = {"iss": issuer, "sub": subject, "aud": f"{SERVER}:9619", "scope": scope, "jti": "1"}
    times = {"iat": now - 5, "nbf": now - 5, "exp": now + 3600}
    profile = {"wlcg.ver": "1.0"} if "compute." in scope else {"ver": "scitoken:2.0"}
    parts = ({"alg": "RS256", "kid": "k", "typ": "JWT"}, {**claims, **times, **profile})
    text = ".".join(encoded(json.dumps(part).encode()) for part in parts)
    signature = run("openssl", "dgst", "-sha256", "-sign", PKI / "issuer.key", input=text.encode())
    return f"{text}.{encoded(signature)}\n".encode()


@cache
def credential(
    method: str, principal: str, scopes: tuple[str, ...], issuer: str
) -> tuple[str, dict[str, object]]:
    """Return the account and the settings with which a tool presents a principal."""
    home, user = Path(tempfile.mkdtemp()), {"FS": principal, "PASSWORD": "root"}.get(method, "user1")
    (home / "tokens").mkdir()
    knobs: dict[str, object] = {
        "ETC": home,
        "SEC_TOKEN_DIRECTORY": home / "tokens",
        "SEC_KNOWN_HOSTS": home / "known",
    }
    if method == "PASSWORD":
        knobs["SEC_PASSWORD_FILE"] = PASSWORDS / "POOL"
    elif method == "IDTOKENS":
        limits = [word for scope in scopes for word in ("-authz", scope)]
        signer = environment("/dev/null", {"SEC_PASSWORD_DIRECTORY": PASSWORDS, "TRUST_DOMAIN": issuer})
        (home / "tokens/token").write_bytes(
            run("condor_token_create", "-identity", principal, *limits, env=signer)
        )
    elif method == "SCITOKENS":
        (home / "scitoken").write_bytes(scitoken(principal, " ".join(scopes)))
        knobs["SCITOKENS_FILE"] = home / "scitoken"
    elif method == "SSL" and principal != "unauthenticated":
        certify(principal, home / "me")
        knobs.update(AUTH_SSL_CLIENT_CERTFILE=home / "me.crt", AUTH_SSL_CLIENT_KEYFILE=home / "me.key")
    elif method == "CLAIMTOBE":
        knobs.update(zip(("SEC_CLAIMTOBE_USER", "UID_DOMAIN"), principal.split("@")))
    elif method == "NONE":
        knobs.update(SEC_CLIENT_AUTHENTICATION_METHODS="IDTOKENS")
    run("chown", "-R", user, home)
    run("chmod", "-R", "go=", home)
    return user, knobs


def tool_for(client: Case) -> dict[str, Any]:
    """Return the options of `subprocess.run` for a tool that is this client."""
    scopes, issuer = tuple(client.get("scopes", ())), client.get("issuer", "example.org")
    user, own = credential(client["method"], client["principal"], scopes, issuer)
    demand = client.get("authentication", "REQUIRED")
    if client["method"] == "NONE" and demand != "NEVER":
        demand = "OPTIONAL"
    knobs = {
        "NETWORK_INTERFACE": client["address"],
        "BIND_ALL_INTERFACES": False,
        "SEC_CLIENT_AUTHENTICATION": demand,
        "SEC_CLIENT_AUTHENTICATION_METHODS": client["method"],
        "AUTH_SSL_CLIENT_CAFILE": PKI / "ca.crt",
        "AUTH_SSL_CLIENT_USE_DEFAULT_CAS": False,
    }
    return {"env": environment("/dev/null", {**knobs, **own}), "user": user, "cwd": own["ETC"]}


class RunningDaemon:
    """One daemon, which is reconfigured for each case. It runs on the case's files alone."""

    def __init__(self, name: str, port: int) -> None:
        self.address = f"<127.0.0.1:{port}?alias={SERVER}>"
        self._command = [f"condor_{name.lower()}", "-f", "-p", str(port)]
        self._folder, self._state = Path("/tmp", name), Path("/tmp", f"{name}.state")
        self._written: set[str] = set()
        self._process: subprocess.Popen[bytes] | None = None
        for folder in (self._folder, self._state):
            folder.mkdir()
            shutil.chown(folder, "condor")
        knobs: dict[str, object] = dict.fromkeys(
            ("ETC", "LOCAL_DIR", "SPOOL", "LOCK", "RUN", "EXECUTE"), self._state
        )
        knobs.update({f"{name}_LOG": f"/case/logs/{name}", f"{name}_ADDRESS_FILE": self._state / "address"})
        knobs.update(
            LOG=self._folder, RELEASE_DIR="/usr", LIBEXEC="/usr/libexec/condor", DAEMON_LIST="MASTER"
        )
        knobs.update(USE_SHARED_PORT=False, USE_PROCD=False, RUNBENCHMARKS=False, BASE_CGROUP="")
        knobs.update(NETWORK_INTERFACE="127.0.0.1", COLLECTOR_HOST="127.0.0.1:9618")
        knobs.update(CONDOR_DEVELOPERS_COLLECTOR="NONE", ENABLE_KERNEL_TUNING=False)
        knobs.update(SEC_PASSWORD_DIRECTORY=PASSWORDS, SEC_SCITOKENS_CACHE=PKI)
        knobs.update(COLLECTOR_BOOTSTRAP_SSL_CERTIFICATE=False)
        self._environment = environment(self._folder / "condor_config", knobs)

    def configure(self, files: dict[str, str]) -> None:
        for name in self._written:
            (self._folder / name).unlink()
        for name, text in files.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(text.encode())
        self._written = set(files)
        # The daemon writes this file again as it reconfigures, and takes no command until it has finished.
        (sign := self._state / "address").unlink(missing_ok=True)
        if self._process is None:
            self._process = subprocess.Popen(self._command, env=self._environment)
        else:
            self._process.send_signal(signal.SIGHUP)
        deadline = time.monotonic() + _WAIT_SECONDS
        while not sign.exists():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"the daemon does not take these files: {files}")
            time.sleep(0.01)

    def ping(self, client: Case) -> Case:
        command = ["condor_ping", "-address", self.address, "-verbose", *LEVELS]
        output = subprocess.run(command, capture_output=True, **tool_for(client)).stdout.decode()
        answers = re.split(r"(?m)^(?:Instruction: +\w+|\w+ failed!)$", output)[1:]
        if len(answers) != len(LEVELS) or self._process is None or self._process.poll() is not None:
            raise RuntimeError(f"no answer for {client}: {output}")
        by_level = dict(zip(LEVELS, answers))
        seen = {
            level: hit[1] or hit[2] for level, text in by_level.items() if (hit := _IDENTITY.search(text))
        }
        identity = min(seen.values(), key=lambda name: name == "unauthenticated@unmapped", default=None)
        levels = {level: bool(re.search(r"Authorized: +TRUE", text)) for level, text in by_level.items()}
        others = {level: name for level, name in seen.items() if name != identity}
        return {"identity": identity, "levels": levels, "identity_at": others, "connects": list(seen)}

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()


def main() -> None:
    cases: list[Case] = json.loads(Path("/case/cases.json").read_text())
    prepare([case["client"] for case in cases])
    version = re.findall(r"\d+\.\d+\.\d+", run("condor_version").decode())[0]
    names = sorted({case["daemon"] for case in cases})
    daemons = {name: RunningDaemon(name, port) for port, name in enumerate(names, 20000)}
    try:
        for (files, name), alike in itertools.groupby(cases, lambda case: (case["files"], case["daemon"])):
            daemons[name].configure(files)
            for case in alike:
                case.update(version=version, expect=daemons[name].ping(case["client"]))
    finally:
        for daemon in daemons.values():
            daemon.stop()
    Path("/case/recorded.json").write_text(json.dumps(cases))


if __name__ == "__main__":
    main()
