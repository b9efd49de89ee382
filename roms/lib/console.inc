# Printing on the console and ending the program, through the devices and without `ecall`.

.ifndef .Lconsole_included
.equ .Lconsole_included, 1
.include "machine.inc"
.include "format.inc"

.pushsection .libtext, "ax"

# Print a string.
# In:       a0 = the string, which ends with a 0 byte
# Out:      nothing
# Clobbers: a0, t0, t1
console_text:
    li      t0, UART
.Lconsole_next:
    lbu     t1, 0(a0)
    beqz    t1, .Lconsole_done
    sb      t1, 0(t0)
    addi    a0, a0, 1
    j       .Lconsole_next
.Lconsole_done:
    ret

# Print a signed number in decimal.
# In:       a0 = the number
# Out:      nothing
# Clobbers: a0-a2, t0-t3
console_number:
    addi    sp, sp, -16                 # FORMAT_BYTES for the digits, then ra
    sw      ra, FORMAT_BYTES(sp)
    mv      a1, a0
    mv      a0, sp
    li      a2, 1
    call    format_decimal
    call    console_text
    lw      ra, FORMAT_BYTES(sp)
    addi    sp, sp, 16
    ret

# End the program.
# In:       a0 = the exit code, 0 to 65535
# Out:      does not return
# Clobbers: t0, t1
console_exit:
    li      t1, POWER_PASS
    beqz    a0, .Lconsole_power_off
    slli    t0, a0, POWER_CODE_SHIFT
    li      t1, POWER_FAIL
    or      t1, t1, t0
.Lconsole_power_off:
    li      t0, POWER
    sw      t1, 0(t0)
    j       .Lconsole_power_off         # never reached here, but a real board takes time to stop

.popsection
.endif
