"""The base game's board."""
