main:
    .data
    .cp437 "São"

# error on line 3: U+00E3
# help: `a`
