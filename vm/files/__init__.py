"""The files that a program reads and writes. Nothing here touches the host's disk."""
