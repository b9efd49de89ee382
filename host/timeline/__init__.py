"""Seeing time: lanes, the profile, the trace and the window's strip, all from one probe."""
