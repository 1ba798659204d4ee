"""The board of the expansions and Marvel."""
