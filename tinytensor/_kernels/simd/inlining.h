/* Makes every `cdef inline` of a module really inline. A loop vectorises, and vectors stay in registers, only if all
   that it calls is inlined where the arguments are constants. The sanitizer's checks hide those constants, so its build
   would only compile each copy in full. */
#if !defined(__SANITIZE_ADDRESS__)
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline, unused))
#endif
