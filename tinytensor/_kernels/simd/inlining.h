/* Makes every `cdef inline` of a module really inline. A loop vectorises, and vectors stay in registers, only if all
   that it calls is inlined where the arguments are constants. */
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline, unused))
