"""Loading the engine, and reading its records."""
