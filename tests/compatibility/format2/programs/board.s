# For the virt machine: print through the UART, and leave by the power device.
        .data
text:   .string "hello, virt\n"
        .text
main:   la      t0, text
        li      t1, 0x10000000
1:      lbu     t2, 0(t0)
        beqz    t2, 2f
        sb      t2, 0(t1)
        addi    t0, t0, 1
        j       1b
2:      li      a0, 5
        ret
