"""Running a machine for a person: the loop, its pace, the console and the controls."""
