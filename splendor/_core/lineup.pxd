cimport cython

from splendor._core.engine cimport Engine, Ruleset
from splendor._engine.seam.enums cimport MAX_SEATS
from splendor._engine.seam.types cimport Bot


@cython.final
cdef class Flag:
    cdef readonly int is_set


@cython.final
cdef class Lineup:
    cdef Bot bots[MAX_SEATS]
    cdef Engine engine
    cdef bint has_external
    cdef list kept_alive

    cdef void* keep(self, object buffer, size_t size) except NULL
    cdef const Bot* seated(self, Ruleset rules) except NULL
    cdef const Bot* native(self, Ruleset rules) except NULL
