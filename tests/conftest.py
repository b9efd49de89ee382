import pytest


@pytest.fixture(params=["uncompiled", "compiled"])
def either_core(request, monkeypatch):
    monkeypatch.setenv("TICK32_JIT", str(int(request.param == "compiled")))
