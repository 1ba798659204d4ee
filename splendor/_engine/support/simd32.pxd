# Four floats, one for each seat's mean chance of winning.

cdef extern from "simd32.h" nogil:
    ctypedef struct Means:
        float seats[4]

    Means means_of(float value)  # for every seat
    Means means_add(Means a, Means b)
    Means means_sub(Means a, Means b)
    Means means_mul(Means a, Means b)
    Means means_div(Means a, Means b)


cdef inline Means scaled(Means a, float factor) noexcept nogil:
    return means_mul(a, means_of(factor))
