"""Games, runs and tables for people to read: as text, pictures and files."""
