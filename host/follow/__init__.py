"""The one reading of a run, for the debugger, the timeline, the profile and vmcheck."""
