"""Moving a machine through time, and answers about it as data. Start at session.py."""
