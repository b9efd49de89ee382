"""The machine: CPU, memory and devices. Nothing here knows the wall clock or a display."""
