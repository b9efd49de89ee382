"""The commands of `vmdbg`. table.py lists them all."""
