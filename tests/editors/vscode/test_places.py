"""Where the extension looks for Tick32 on Windows, with Node's own rules for paths there."""

import json
import subprocess

import pytest

from tests.editors.vscode.workbench import EXTENSION, require_modules
from tests.tools import require

pytestmark = pytest.mark.slow

WINDOWS = """
const { code } = require("esbuild").transformSync(
  require("node:fs").readFileSync("src/places.ts"), { loader: "ts", format: "cjs" });
const found = JSON.parse(process.argv[1]).map(([call, file]) => {
  const system = {
    "node:path": require("node:path").win32,
    "node:os": { homedir: () => "C:\\\\Users\\\\me" },
    "node:fs": { existsSync: (path) => path === file },
  };
  const module = {};
  const windows = { platform: "win32", env: { PATH: ".;;C:\\\\Windows;D:\\\\my tools" } };
  new Function("require", "module", "process", code)((name) => system[name], module, windows);
  return module.exports.firstWithTick32(module.exports[call[0]](...call.slice(1))) ?? null;
});
console.log(JSON.stringify(found));
"""
FOUND = [
    (["ofProject", r"C:\lab"], r"C:\lab\.venv\Scripts"),
    (["ofProject", r"C:\lab"], r"C:\lab\venv\Scripts"),
    (["ofEnvironment", r"C:\lab\env\Scripts\python.exe"], r"C:\lab\env\Scripts"),
    (["ofEnvironment", r"C:\conda\python.exe"], r"C:\conda\Scripts"),
    (["ofEnvironment", r"C:\Python312"], r"C:\Python312\Scripts"),
    (["ofSetting", "~/tick32", []], r"C:\Users\me\tick32\.venv\Scripts"),
    (["ofSetting", "env", [r"C:\a", r"C:\b"]], r"C:\b\env\Scripts"),
    (["ofSetting", "${workspaceFolder}/../env", [r"C:\a\b"]], r"C:\a\env\Scripts"),
    (["onPath"], r"D:\my tools"),
]
NOT_FOUND = [
    (["onPath"], "vmlsp.exe"),
    (["ofProject", r"C:\lab"], r"C:\lab\.venv\Scripts\vmdbg.exe"),
]


def test_each_layout_is_found_but_not_the_current_folder_or_an_old_tick32():
    require_modules()
    cases = [(call, rf"{folder}\vmlsp.exe") for call, folder in FOUND] + NOT_FOUND
    command = [require("node"), "-e", WINDOWS, json.dumps(cases)]
    found = json.loads(subprocess.check_output(command, cwd=EXTENSION))
    assert found == [folder for _, folder in FOUND] + [None] * len(NOT_FOUND)
