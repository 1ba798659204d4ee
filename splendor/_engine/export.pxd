from cpython.pycapsule cimport PyCapsule_New

from splendor._engine.batch cimport play_batch
from splendor._engine.bots.choose cimport decide
from splendor._engine.bots.expert cimport foresee
from splendor._engine.kernel cimport Kernel
from splendor._engine.learned.gradient cimport learn
from splendor._engine.learned.practice cimport practise
from splendor._engine.machine cimport prepare_bit_table
from splendor._engine.playout cimport play_on, try_move


cdef inline object export(Kernel* kernel):
    """The engine as the calling extension compiled it, in a capsule for _core."""
    prepare_bit_table()
    kernel.decide = decide
    kernel.play_on = play_on
    kernel.try_move = try_move
    kernel.play_batch = play_batch
    kernel.foresee = foresee
    kernel.practise = practise
    kernel.learn = learn
    return PyCapsule_New(kernel, "splendor.kernel", NULL)
