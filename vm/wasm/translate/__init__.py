"""The translator for hot guest code. Start with translator.py."""
