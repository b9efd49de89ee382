"""The compiler for the core. Start with compiler.py."""
