"""The CPU and the devices: the part of the machine that is compiled to WebAssembly.

It is also plain Python, and gives the same results either way.
docs/internals/engine.md has the few rules that keep it so. Start reading at loop.py.
"""
