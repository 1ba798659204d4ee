__version__ = "0.1.0"

# Changes when the rules' behaviour or any bot's play does, never for speed.
ENGINE_VERSION = 2
