from tinytensor._engine.elementwise cimport Ufunc

cdef Ufunc power_for(object base, object exponent)
