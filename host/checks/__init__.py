"""Finding interrupt bugs. Start at check.py."""
