__version__ = "0.3.0"

# Changes when the rules' behaviour or any bot's play does, never for speed.
ENGINE_VERSION = 3
