"""What an editor asks about a source. It knows no protocol and no editor."""
