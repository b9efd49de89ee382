"""The debugger. engine/ moves the machine through time; the rest talks to people and to GDB."""
