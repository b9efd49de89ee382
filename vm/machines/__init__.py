"""One file for each machine. description.py says what such a file holds."""
