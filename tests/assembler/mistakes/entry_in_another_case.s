    .globl main
Main:
    ret

# warning on line 2: this label is `Main`
# fix: main:
