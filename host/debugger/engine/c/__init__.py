"""C's variables and types, from the DWARF that a compiler leaves in an ELF file."""
