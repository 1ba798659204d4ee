from .aec import SplendorEnv as SplendorEnv
from .aec import env as env
from .encoding import VERSION as VERSION
from .encoding import Layout as Layout
from .encoding import layout as layout
from .encoding import observe as observe
from .policy import PolicyBot as PolicyBot
from .vector import VectorEnv as VectorEnv
