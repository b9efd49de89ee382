main:
    .data
    .string "C:\Users"

# error on line 3: unknown escape
# help: `\\`
