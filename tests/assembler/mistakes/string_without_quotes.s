main:
    .data
    .string hello

# error on line 3: expected a string
# help: double quotes
