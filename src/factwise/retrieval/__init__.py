"""Which facts and passages bear on a text."""
