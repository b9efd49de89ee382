"""Ways to show the screen."""
