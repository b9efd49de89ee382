# The smallest program: print a line on the console, then exit.
#
#     vmrun hello.s

.include "machine.inc"

.data
greeting:   .asciz "Hello, Tick32!\n"

.text
.globl _start
_start:
    la      a0, greeting                # `ecall` asks the machine for the service named in a7
    li      a7, ECALL_PRINT_STRING
    ecall
    li      a7, ECALL_EXIT
    ecall
