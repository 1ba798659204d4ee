import pickle

import pytest

import splendor as sp


@pytest.mark.parametrize("name", ["kernel", "kernels", "use_kernel"])
def test_a_pickle_that_names_a_function_by_its_private_module_loads(name):
    assert pickle.loads(f"csplendor._engine_loader\n{name}\n.".encode()) is getattr(sp, name)
