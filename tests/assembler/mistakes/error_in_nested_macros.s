main:
.macro inner n
    addi a0, a0, \n
.endm
.macro outer
    inner 5000
.endm
    outer
    ret

# error on line 3: 5000 does not fit
# note on line 6: in the macro `inner`
# note on line 8: in the macro `outer`
# help: `li t0, 5000`
