from ._aec import env as env
from ._encoding import VERSION as VERSION
from ._encoding import Layout as Layout
from ._encoding import layout as layout
from ._encoding import observe as observe
from ._policy import PolicyBot as PolicyBot
from ._vector import VectorEnv as VectorEnv
