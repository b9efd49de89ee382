// Starts Pyodide with this checkout as its working folder, and runs a Python module in it.
import { resolve } from "node:path";

const [home, ...command] = process.argv.slice(2);
const { loadPyodide } = await import(resolve(home, "node_modules/pyodide/pyodide.mjs"));
const ours = Object.entries(process.env).filter(([name]) => name.startsWith("TICK32_"));
const pyodide = await loadPyodide({ env: Object.fromEntries(ours) });
pyodide.mountNodeFS("/tick32", process.cwd());
pyodide.globals.set("command", pyodide.toPy(command));
process.exitCode = pyodide.runPython(`
import os, runpy, sys
os.chdir("/tick32")
sys.path[:0] = ["/tick32", "/tick32/${home}/site"]
sys.argv, status = command, 0
try:
    runpy.run_module(command[0], run_name="__main__")
except SystemExit as end:
    status = end.code or 0
    if isinstance(status, str):
        print(status, file=sys.stderr)
        status = 1
int(status)
`);
