"""The steps of checking a response: its claims, their evidence, and a score for each."""
