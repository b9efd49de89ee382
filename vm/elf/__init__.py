"""ROMs as ELF files."""
