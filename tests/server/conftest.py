import os
from pathlib import Path

import pytest

from scripts.lsp_client import LspClient
from tests.loading import write_files

TOP = Path(__file__).parents[2]
WATCHING = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}


@pytest.fixture(scope="session")
def start_server(tmp_path_factory):
    """Start servers whose standard error goes to the file `client.log`."""
    clients = []

    def start(*flags, capabilities=None):
        folder = tmp_path_factory.mktemp("server")
        with open(folder / "log", "wb") as log:
            environment = {**os.environ, "PYTHONPATH": str(TOP)}
            client = LspClient(folder, *flags, capabilities=capabilities, stderr=log, env=environment)
        client.log = folder / "log"
        clients.append(client)
        return client

    yield start
    for client in clients:
        client.process.kill()
        client.process.wait()


@pytest.fixture(scope="session")
def shared_server(start_server):
    return start_server("--stdio", "--allow-commands", capabilities=WATCHING)


@pytest.fixture
def editor(shared_server, tmp_path):
    """One server for most tests, since starting it is what takes time. Each has a repository of its own."""
    write_files(tmp_path, {".git/HEAD": ""})
    shared_server.received.clear()
    yield shared_server
    for uri in {each["params"].get("uri") for each in shared_server.received if "params" in each} - {None}:
        if uri.startswith(tmp_path.as_uri()) and not uri.endswith(".toml"):
            shared_server.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
    assert "Traceback" not in shared_server.log.read_text()
