"""The screen in a text terminal."""
