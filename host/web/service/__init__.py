"""All that the page can ask of Python, as JSON messages. It knows no transport."""
