main:
Loop:
    j loop
    ret

# error on line 3: `loop` is not defined
# help: did you mean `Loop`?
