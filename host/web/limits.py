"""How much the page may ask for. docs/reference/vmweb.md states these."""

from vm.base.units import MIB

FILE_BYTES = MIB
PROJECT_BYTES = 4 * MIB
PROJECT_FILES = 500
MESSAGE_BYTES = 16 * MIB  # a whole project fits, even as JSON
PROGRAM_BYTES = 16 * MIB  # once it is assembled
WORKERS = 16  # processes of one server. A tab has one, and another while it checks
FOLDER_ENTRIES = 20_000  # of any kind, that a search of PATH looks at
