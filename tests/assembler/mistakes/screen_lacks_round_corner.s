main:
    .data
    .cp437 "╭─╮"

# error on line 3: not in the screen's character set
# help: `┌`
