# What runs before and after a C program's main, and the routines that GCC
# calls by itself. The loader has already filled .data and cleared .bss.

.equ POWER, 0x00100000
.equ POWER_FAIL, 0x3333                 # with a code of 0, it is a success too
.equ POWER_CODE_SHIFT, 16
.equ FLOATS_ON, 1 << 13                 # in mstatus

.section .init, "ax"
.globl _start
_start:
    .option push
    .option norelax                     # or the linker would load gp relative to gp
    la      gp, __global_pointer$
    .option pop
    la      sp, __stack_top
    li      t0, FLOATS_ON               # a CPU without floating point ignores this
    .insn   i 0x73, 2, zero, t0, 0x300  # csrs mstatus, t0, spelled so that any -march takes it
    call    main
    slli    a0, a0, POWER_CODE_SHIFT
    li      t0, POWER_FAIL
    or      a0, a0, t0
    li      t0, POWER
    sw      a0, 0(t0)
1:  j       1b                          # QEMU takes a moment to stop

.text
.weak memset, memcpy, memmove, memcmp   # a program's own come first

# Fill memory with a byte.
# In: a0 address, a1 byte, a2 count. Out: a0 as it was. Clobbers: a2.
memset:
    add     a2, a0, a2
    j       2f
1:  addi    a2, a2, -1
    sb      a1, 0(a2)
2:  bne     a2, a0, 1b
    ret

# Copy bytes, in the direction that is safe if the two blocks overlap.
# In: a0 to, a1 from, a2 count. Out: a0 as it was. Clobbers: a1, a2, t0-t2.
memcpy:
memmove:
    mv      t0, a0
    li      t1, 1                       # the step
    bleu    a0, a1, 2f
    li      t1, -1
    addi    t2, a2, -1
    add     t0, t0, t2
    add     a1, a1, t2
    j       2f
1:  lbu     t2, 0(a1)
    sb      t2, 0(t0)
    add     t0, t0, t1
    add     a1, a1, t1
    addi    a2, a2, -1
2:  bnez    a2, 1b
    ret

# Compare two blocks of bytes.
# In: a0, a1 blocks, a2 count. Out: a0 the first difference, or 0. Clobbers: a1, a2, t0, t1.
memcmp:
    li      t0, 0
1:  beqz    a2, 2f
    lbu     t0, 0(a0)
    lbu     t1, 0(a1)
    sub     t0, t0, t1
    addi    a0, a0, 1
    addi    a1, a1, 1
    addi    a2, a2, -1
    beqz    t0, 1b
2:  mv      a0, t0
    ret
