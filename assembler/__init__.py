"""The assembler: source text to a Rom, stage by stage. `driver.py` runs the stages."""
