"""The RARS dialect: its lines become GNU statements, which the shared stages assemble."""
