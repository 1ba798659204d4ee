/* One game's engine, for one kind of CPU. bindings.c is what Cython made of the game's bindings.pyx,
 * so one translation serves all its kernels. setup.py defines INIT, after the module's name. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>

/* Nothing reaches the bindings' own module then, so the compiler spends no time on it. */
#undef PyMODINIT_FUNC
#define PyMODINIT_FUNC static PyObject *
#include "bindings.c"

static int add_capsule(PyObject *module, const char *name, void *table, const char *kind) {
    PyObject *capsule = PyCapsule_New(table, kind, NULL);
    int failed = PyModule_AddObjectRef(module, name, capsule);
    Py_XDECREF(capsule);
    return failed;
}

static int add_tables(PyObject *module) {
#ifndef SPLENDOR_NETWORK_ONLY
    if (add_capsule(module, "game_capsule", filled_game_table(), "splendor.game_table")) return -1;
#endif
    return add_capsule(module, "network_capsule", filled_network_table(), "splendor.network_table");
}

static PyModuleDef_Slot kernel_slots[] = {{Py_mod_exec, (void *)add_tables}, {0, NULL}};
static PyModuleDef kernel = {PyModuleDef_HEAD_INIT, .m_name = "kernel", .m_slots = kernel_slots};

Py_EXPORTED_SYMBOL PyObject *INIT(void) { return PyModuleDef_Init(&kernel); }
