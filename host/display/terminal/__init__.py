"""The screen in a text terminal."""

from host.display.terminal.display import Terminal

__all__ = ["Terminal"]
