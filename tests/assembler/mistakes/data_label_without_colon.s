main:
    la a0, text
    ret
    .data
text .string "hi"

# error on line 5: unknown instruction `text`
# help: `text:`
