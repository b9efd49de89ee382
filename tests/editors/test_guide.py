"""The settings that the guide gives for Neovim and Helix."""

import os
import subprocess
import sysconfig
import tomllib

import pytest

from tests.docs.pages import blocks_of
from tests.host.samples import ROOT
from tests.tools import require

GUIDE = (ROOT / "docs/guide/editors.md").read_text(encoding="utf-8")
NEOVIM, HELIX = (block.text for block in blocks_of("editors.md", GUIDE))
FIRST_ERROR = """lua vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end)
io.write(vim.diagnostic.get(0)[1].code)"""


@pytest.mark.slow
def test_neovim_marks_a_mistake(tmp_path):
    (tmp_path / "init.lua").write_text(NEOVIM, encoding="utf-8")
    (tmp_path / "main.s").write_text("mov a0, a1\n")
    env = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    env["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.defpath])
    command = [require("nvim"), "--headless", "-u", "init.lua", "main.s"]
    command += ["-c", " ".join(FIRST_ERROR.splitlines()), "-c", "quit"]
    printed = subprocess.check_output(command, cwd=tmp_path, env=os.environ | env, input=b"")
    assert printed == b"unknown-instruction"


def test_helix_is_told_of_a_command_that_tick32_installs():
    settings = tomllib.loads(HELIX)
    ((server,),) = (language["language-servers"] for language in settings["language"])
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
    assert settings["language-server"][server]["command"] in scripts
