main:
    .data
    .float 1.5

# error on line 3: is floating point
# help: `.word`
