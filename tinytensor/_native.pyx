"""The library that holds every compiled module, and the importer that serves them from it.

Finding and opening some eighty libraries would take longer than the rest of `import tinytensor` together.
Most kernel modules are here once for each instruction set, and an import gets the build that this CPU is to run.
"""

import sys

cimport cython


cdef extern from "Python.h":
    ctypedef struct PyModuleDef:
        pass

    object PyModule_FromDefAndSpec(PyModuleDef* definition, object spec)
    PyModuleDef* PyModule_GetDef(object module) except NULL
    int PyModule_ExecDef(object module, PyModuleDef* definition) except -1


cdef extern from "units.h":  # written by setup.py
    struct Unit "tt_unit":
        const char* name
        const char* instruction_set
        void* (*init)() except NULL

    const Unit units "tt_units"[]
    enum: UNIT_COUNT "TT_UNIT_COUNT"

cdef object ModuleSpec = type(sys.__spec__)  # importing it by name would load `importlib` and `warnings`
cdef dict builds = {}  # by module name and then instruction set, a position in `units`


@cython.final
@cython.binding(False)
cdef class _Importer:
    def find_spec(self, name, path=None, target=None):
        if name not in builds:
            return None
        spec = ModuleSpec(name, self, origin=__file__)
        spec.has_location = True
        return spec

    def create_module(self, spec):
        cdef dict choices = builds[spec.name]
        instruction_set = ""
        if instruction_set not in choices:
            from tinytensor._kernels.cpu import instruction_set
        spec.loader_state = instruction_set
        return PyModule_FromDefAndSpec(<PyModuleDef*>units[<int>choices[instruction_set]].init(), spec)

    def exec_module(self, module):
        PyModule_ExecDef(module, PyModule_GetDef(module))


class Deferred(type(sys)):
    """Stands for a submodule until it is first looked at. The import then puts the real one in its place."""

    def __getattribute__(self, name):
        contents = object.__getattribute__(self, "__dict__")
        with fork_guard:
            contents.update(vars(__import__(contents["__name__"], fromlist=["__name__"])))
        self.__class__ = type(sys)
        return getattr(self, name)


cdef void list_builds():
    cdef int i
    for i in range(UNIT_COUNT):
        builds.setdefault(units[i].name.decode(), {})[units[i].instruction_set.decode()] = i


list_builds()
sys.meta_path.insert(0, _Importer())
cdef object fork_guard = __import__("tinytensor._core.forks", fromlist=["fork_guard"]).fork_guard
