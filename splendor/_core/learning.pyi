from splendor._core.engine import Engine, Ruleset
from splendor._core.lineup import Lineup
from splendor._util.arrays import Array

__test__: dict[str, str]  # Cython adds it to every module
MAX_SAMPLES: int
UNIT_BITS: int
WEIGHT_BITS: int

def feature_bytes(engine: Engine) -> int: ...
def decision_bytes(engine: Engine) -> int: ...
def layer_shapes(engine: Engine) -> dict[str, tuple[int, int]]: ...
def self_play(
    rules: Ruleset,
    learner: Lineup,
    rivals: Lineup,
    option_fields: dict[str, float],
    seed: int,
    features: Array,
    targets: Array,
    decisions: Array,
) -> tuple[int, int]: ...
def value_gradient(
    engine: Engine, model: Array, features: Array, targets: Array, chosen: Array, gradients: Array
) -> float: ...
def policy_gradient(
    engine: Engine, model: Array, decisions: Array, chosen: Array, gradients: Array
) -> float: ...
