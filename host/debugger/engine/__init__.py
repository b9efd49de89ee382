"""Moving a machine forwards and backwards. Nothing here prints or parses; start at session.py."""
