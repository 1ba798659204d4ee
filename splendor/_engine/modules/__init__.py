"""The expansions and Splendor Marvel: the base game's source, and a file for each module."""
