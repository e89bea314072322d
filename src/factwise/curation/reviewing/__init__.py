"""Which stored facts are worth comparing, and what their wording alone tells."""
