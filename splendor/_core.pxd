# What _learning.pyx shares with _core.pyx.
cimport cython

from splendor._engine cimport ruleset
from splendor._engine.bots cimport base
from splendor._engine.kernel cimport Kernel
from splendor._engine.learned cimport network
from splendor._engine.ruleset cimport MAX_SEATS
from splendor._engine.state cimport State


cdef const Kernel* kernel_in_use() except NULL
cdef void insist(bint condition, str what) except *


@cython.final
cdef class Ruleset:
    cdef ruleset.Ruleset rules
    cdef State unboxed
    cdef tuple moves


@cython.final
cdef class Plan:
    cdef base.Plan plan


@cython.final
cdef class Network:
    cdef bytes memory
    cdef network.Network* network


@cython.final
cdef class Flag:
    cdef readonly int is_set


@cython.final
cdef class Lineup:
    cdef base.Bot bots[MAX_SEATS]
    cdef bint has_external
    cdef Flag cancelled
    cdef list kept_alive

    cdef const base.Plan* keep_plan(self, Plan plan) except NULL
    cdef void equip_expert(self, base.Bot* bot, Network weights) except *
    cdef const base.Bot* native(self) except NULL
