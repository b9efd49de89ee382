main:
loop: nop
loop: nop
    ret

# error on line 3: `loop` is defined twice
# note on line 2: the first definition is here
# help: rename one
