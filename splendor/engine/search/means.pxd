# Each seat's mean chance of winning, in as few vectors as the game's seats need.
from game cimport MAX_SEATS

from splendor.engine.support.simd cimport Quad, quad_add, quad_div, quad_mul, quad_of, quad_sub

cdef enum:
    QUADS = (MAX_SEATS + 3) // 4
    MEAN_LANES = 4 * QUADS

cdef union Means:
    float seats[MEAN_LANES]
    Quad quads[QUADS]


cdef inline Means means_of(float value) noexcept nogil:
    cdef Means a
    cdef int at
    for at in range(QUADS):
        a.quads[at] = quad_of(value)
    return a


cdef inline Means means_add(Means a, Means b) noexcept nogil:
    cdef int at
    for at in range(QUADS):
        a.quads[at] = quad_add(a.quads[at], b.quads[at])
    return a


cdef inline Means means_sub(Means a, Means b) noexcept nogil:
    cdef int at
    for at in range(QUADS):
        a.quads[at] = quad_sub(a.quads[at], b.quads[at])
    return a


cdef inline Means means_div(Means a, Means b) noexcept nogil:
    cdef int at
    for at in range(QUADS):
        a.quads[at] = quad_div(a.quads[at], b.quads[at])
    return a


cdef inline Means scaled(Means a, float factor) noexcept nogil:
    cdef int at
    for at in range(QUADS):
        a.quads[at] = quad_mul(a.quads[at], quad_of(factor))
    return a
