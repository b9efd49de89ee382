main:
    .data
    .byte 300

# error on line 3: (-128 to 255)
# help: `.word`
