"""The expansions and Marvel, which add to the base game's engine."""
