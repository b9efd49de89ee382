"""`vmlsp`: what `host/language/` knows, in the Language Server Protocol."""
