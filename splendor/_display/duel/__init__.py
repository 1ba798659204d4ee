"""The board of Splendor Duel."""
