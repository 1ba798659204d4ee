"""An unofficial simulator of the board game Splendor, for Monte Carlo balance studies.

The names in `__all__` are the whole public interface. `__init__.pyi` lists them, and each is
imported on first use, so that `splendor --help` is instant.
"""

import sys

from splendor import _pickles
from splendor.engine import loader  # first, so that an unbuilt checkout says how to build it

# isort: split
import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
sys.meta_path.append(_pickles.Finder())
del lazy_loader, loader, sys
