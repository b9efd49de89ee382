"""Every benchmark, or those named: `python -m tests.benchmarks [NAME]...`."""

import sys
from importlib import import_module

NAMES = (
    "compute",
    "extensions",
    "machines",
    "release",
    "browser",
    "everyday",
    "window",
    "debugging",
    "assembling",
    "page",
    "editor",
    "mutants",
)

chosen = sys.argv[1:] or NAMES
if unknown := set(chosen) - set(NAMES):
    sys.exit(f"there is no benchmark {', '.join(unknown)}; choose from {', '.join(NAMES)}")
for name in chosen:
    import_module(f"tests.benchmarks.{name}").main()
    print()
