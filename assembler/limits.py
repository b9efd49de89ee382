"""How much the assembler takes before it refuses, so that no input can hang it or fill memory."""

from vm.base.units import MIB
from vm.memory_map import MAX_RAM_SIZE

SOURCE_BYTES = 16 * MIB
NESTING = 64
EXPANDED_LINES = 1_000_000
EXPANDED_CHARACTERS = 64 * MIB
STATEMENT_CHARACTERS = 1_000_000
SUBSTITUTED_LINE_CHARACTERS = 65_536
IMAGE_BYTES = MAX_RAM_SIZE
MESSAGES = 50  # errors, and warnings, in one report
FAILED_STATEMENTS = 500  # a bad line in a repeat is one message, but fails every time round

# Past these, a program is first read only to see whether it fits, and then again to build it.
# So refusing one takes little memory, apart from about 300 bytes for each label.
UNMEASURED_BYTES = 8 * MIB
UNMEASURED_PIECES = 60_000  # statements, and operands that wait for an address
LONG_SOURCE = 100_000  # more pieces for a file that has the lines to match
