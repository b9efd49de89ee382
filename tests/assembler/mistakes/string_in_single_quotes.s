main:
    .data
    .string 'hello'

# error on line 3: not `'hello'`
# help: double quotes
