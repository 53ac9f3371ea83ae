from tinytensor._engine.elementwise cimport Rule


cdef Rule rule_named(str name)
cdef object evaluate(Rule rule, object a, object b, object c, object out, int form, const double* parameters)
cdef object operate(Rule rule, object a, object b, object target)
cdef object power(object base, object exponent, object out, int form)
