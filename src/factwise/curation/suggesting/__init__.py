"""What a team's documents say that their terms mean."""
