main:
    j $ra

# error on line 2: `$ra` is a register
# fix: jr ra
