"""Pictures of studies and games, drawn from their tables."""
