"""`vmdbg`: the prompt, its commands, and the engine's answers as text. Start at shell.py."""
