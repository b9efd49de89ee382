"""Units of time and of size. Every machine has the same clock."""

CLOCK_HZ = 10_000_000
CYCLES_PER_MS = CLOCK_HZ // 1000
FRAME_CYCLES = CLOCK_HZ // 50
NEVER = 2**63 - 1  # a cycle that does not come

KIB = 1024
MIB = 1024 * KIB
