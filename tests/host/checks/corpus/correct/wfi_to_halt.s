# Prints, and stops for good in `wfi`. It waits for nothing.
# ends: never
.include "../kit.inc"

.data
ok:         .asciz "ok"

.text
_start:
    la      a0, ok
    li      a7, ECALL_PRINT_STRING
    ecall
halt:
    wfi
    j       halt
