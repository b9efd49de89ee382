main:
    li a0, 1 ; add one to it
    ret

# error on line 2: a comma is missing
# help: a comment starts with `#`
