"""The static form: a site that runs our Python in the visitor's browser."""
