"""Two small compilers that write WebAssembly, and the two hosts that run it.

compile/ is for the core, and translate/ for the guest's hot code. Neither changes a result.
docs/internals/engine.md tells how the pieces fit.
"""
