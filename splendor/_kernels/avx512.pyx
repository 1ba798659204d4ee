"""One game's engine, compiled for x86-64 with AVX-512."""
from splendor._engine.drivers.export cimport export
from splendor._engine.seam.table cimport GameTable

cdef GameTable table
capsule = export(&table)
