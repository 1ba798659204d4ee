"""The engine, compiled once for each kind of CPU."""
