"""The engine, compiled for any CPU."""
from splendor._engine.export cimport export
from splendor._engine.kernel cimport Kernel

cdef Kernel kernel
capsule = export(&kernel)
