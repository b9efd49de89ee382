"""All that meets a person: commands, displays and files that people type."""
