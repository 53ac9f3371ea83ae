"""Make each public function name its public home, so that no pickle depends on the file that it is written in."""

from cpython.function cimport PyFunction_Check

from tinytensor._engine.variadic import variadic


def publish_all(dict namespace not None):
    """For a public module's `globals()`. What a module has published stays there, as a function before a method."""
    home, members = namespace["__name__"], [namespace[name] for name in namespace["__all__"]]
    for member in members:
        if is_unpublished(member):
            member.__module__ = home
    for cls in members:
        if issubclass(type(cls), type):  # `isinstance` would load a deferred submodule
            for name, member in vars(cls).items():
                if is_unpublished(member):
                    member.__module__, member.__name__, member.__qualname__ = home, name, f"{cls.__name__}.{name}"


cdef object COMPILED_FUNCTION = type(publish_all)


cdef bint is_unpublished(object member) except -1:
    is_function = type(member) is COMPILED_FUNCTION or type(member) is variadic or PyFunction_Check(member)
    return is_function and "._" in member.__module__
