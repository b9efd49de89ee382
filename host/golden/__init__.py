"""Golden screens: their files, how they are compared, and the pytest plugin's work."""
