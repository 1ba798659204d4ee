from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer

from splendor._core.engine cimport insist


cdef inline void* memory_of(array, size_t size, bint to_write) except NULL:
    """Of an array that the caller keeps alive. Cython's memoryviews are slow to compile."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_WRITABLE if to_write else PyBUF_SIMPLE)
    cdef void* memory = view.buf
    cdef size_t length = view.len
    PyBuffer_Release(&view)
    insist(length == size and memory, "an array of another shape")
    return memory
