"""The library that holds every compiled module, and the importer that serves them from it.

Finding and opening some eighty libraries would take longer than the rest of `import tinytensor` together, and
Python's import machinery adds to it, so those that it needs are loaded here, each after those that it cimports.
Most kernel modules are here once for each instruction set, and an import gets the build that this CPU is to run.
"""

import gc
import sys

cimport cython


cdef extern from "Python.h":
    ctypedef struct PyModuleDef:
        pass

    object PyModule_FromDefAndSpec(PyModuleDef* definition, object spec)
    PyModuleDef* PyModule_GetDef(object module) except NULL
    int PyModule_ExecDef(object module, PyModuleDef* definition) except -1


cdef extern from *:
    """
    /* Every other module is built to call this for each cimport. Python's own function takes a lock each time, which
       slows the import of the package. Later it is needed, as another thread may be halfway through a module. */
    static int tt_is_loaded;
    PyObject *tt_cimport(const char *name) {
        PyObject *loaded = tt_is_loaded || strncmp(name, "tinytensor.", 11)
            ? NULL : PyDict_GetItemString(PyImport_GetModuleDict(), name);
        return loaded && PyModule_Check(loaded) ? Py_NewRef(loaded) : PyImport_ImportModule(name);
    }
    #if defined(_WIN32) /* the others take it for a function of Python's DLL, and call through this */
    PyObject *(*__imp_tt_cimport)(const char *) = tt_cimport;
    #endif
    """
    bint is_loaded "tt_is_loaded"


cdef extern from "units.h":  # written by tools/compiling.py
    struct Unit "tt_unit":
        const char* name
        const char* instruction_set
        void* (*init)() except NULL

    const Unit units "tt_units"[]
    enum: UNIT_COUNT "TT_UNIT_COUNT"
    const char* EAGER_PACKAGES "TT_EAGER_PACKAGES"  # those with no code of their own
    const char* EAGER_MODULES "TT_EAGER_MODULES"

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
            from tinytensor._kernels.simd.cpu import EXTENDS, instruction_set
            while instruction_set not in choices:
                instruction_set = EXTENDS[instruction_set]
        spec.loader_state = instruction_set
        module = PyModule_FromDefAndSpec(<PyModuleDef*>units[<int>choices[instruction_set]].init(), spec)
        module.__spec__ = spec
        return module

    def exec_module(self, module):
        PyModule_ExecDef(module, PyModule_GetDef(module))


cdef void list_builds():
    cdef int i
    for i in range(UNIT_COUNT):
        builds.setdefault(units[i].name.decode(), {})[units[i].instruction_set.decode()] = i


cdef void register(str name, object module):
    parent, _, child = name.rpartition(".")
    if parent not in sys.modules:
        __import__(parent)
    sys.modules[name] = module
    setattr(sys.modules[parent], child, module)


cdef void load_eager_modules(_Importer importer):
    global is_loaded
    root = sys.modules["tinytensor"].__path__[0]
    for name in EAGER_PACKAGES.decode().split():
        package = type(sys)(name)
        package.__package__, package.__spec__ = name, ModuleSpec(name, None, is_package=True)
        package.__path__ = [root + name.removeprefix("tinytensor").replace(".", "/")]
        register(name, package)
    for name in EAGER_MODULES.decode().split():
        if name not in sys.modules:
            module = importer.create_module(importer.find_spec(name))
            register(name, module)
            try:
                importer.exec_module(module)
            except BaseException:
                del sys.modules[name]
                raise
    is_loaded = True


list_builds()
sys.meta_path.insert(0, _importer := _Importer())
_was_collecting = gc.isenabled()
gc.disable()  # there is no garbage to find
try:
    load_eager_modules(_importer)
finally:
    if _was_collecting:
        gc.enable()
