"""Tick32 in any editor: the language server and the debug adapter."""
