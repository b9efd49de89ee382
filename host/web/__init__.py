"""vmweb: one service, the two ways to run it, and the page that talks to it."""
