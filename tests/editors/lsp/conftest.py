import pytest

from tests.editors.lsp.client import Client


@pytest.fixture(scope="session")
def _shared_client():
    with Client() as client:
        yield client.initialize()


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "my wörk #1").mkdir()
    return path


@pytest.fixture
def editor(_shared_client, folder):
    """One server serves most tests, each in a workspace folder of its own."""
    client, folders = _shared_client, [{"uri": folder.as_uri(), "name": "work"}]
    client.heard.clear()
    client.tell("workspace/didChangeWorkspaceFolders", event={"added": folders, "removed": []})
    yield client
    for uri in list(client.texts):
        client.close(uri)
    client.tell("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": folders})
    assert client.ask("workspace/symbol", query="") == []
    logged = [it["params"] for it in client.heard if it.get("method") == "window/logMessage"]
    assert logged == []


@pytest.fixture
def save(folder):
    def save(name, text):
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save
