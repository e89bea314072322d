"""The steps from a question to its answers: wording, passages, glosses, spans and scores."""
