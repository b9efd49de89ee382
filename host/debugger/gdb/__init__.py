"""`vmrun --gdb`: GDB's remote serial protocol, in front of the debugger's engine."""
