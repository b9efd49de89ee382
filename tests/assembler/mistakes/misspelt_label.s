main:
loop:
    j lopo
    ret

# error on line 3: `lopo` is not defined
# help: did you mean `loop`?
