import os

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

import splendor as sp

# Otherwise each process that a test starts spends CPU time on idle threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
matplotlib.use("agg")
pytest.register_assert_rewrite("helpers")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=sp.kernels())
def each_kernel(request):
    usual = sp.kernel()
    sp.use_kernel(request.param)
    yield request.param
    sp.use_kernel(usual)
