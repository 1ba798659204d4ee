"""The engine, compiled for x86-64 with AVX2 and BMI2."""
from splendor._engine.export cimport export
from splendor._engine.kernel cimport Kernel

cdef Kernel kernel
capsule = export(&kernel)
