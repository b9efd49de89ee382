main:
.macro wait
spin: j spin
.endm
    wait
    wait
    ret

# error on line 3: assembled twice
# note on line 6: in the macro `wait`
# help: numeric label
