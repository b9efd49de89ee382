// Usage: node bytecode.mjs PYODIDE FOLDER OPTIMIZE
// Writes a .pyc beside each .py in FOLDER.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [home, folder, optimize] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(home, "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/sources", folder);
pyodide.runPython(`
import py_compile
from pathlib import Path

for path in Path("/sources").rglob("*.py"):
    py_compile.compile(
        path, f"{path}c", str(path.relative_to("/sources")), True, ${Number(optimize)},
        py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
`);
