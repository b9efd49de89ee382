"""The debugger. engine/ knows no front end; console/ and gdb/ are two, and driver.py runs both."""
