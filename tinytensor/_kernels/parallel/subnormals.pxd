"""Whether this thread's arithmetic takes subnormal numbers for zeros, and gives zeros in their place."""

cdef extern from * nogil:
    """
    #if defined(__x86_64__)
    #define TT_FLUSH_BITS 0x8040u  /* FTZ and DAZ in MXCSR */
    #define tt_read_float_mode(mode) __asm__ volatile("stmxcsr %0" : "=m"(mode))
    #define tt_write_float_mode(mode) __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory")
    typedef unsigned tt_float_mode;
    #else
    #define TT_FLUSH_BITS (1ull << 24)  /* FZ in FPCR */
    #define tt_read_float_mode(mode) __asm__ volatile("mrs %0, fpcr" : "=r"(mode))
    #define tt_write_float_mode(mode) __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory")
    typedef unsigned long long tt_float_mode;
    #endif

    static inline __attribute__((unused)) int tt_flush_bits(void) {
        tt_float_mode mode;
        tt_read_float_mode(mode);
        return (int)(mode & TT_FLUSH_BITS);
    }

    static inline void tt_set_flush_bits(int bits) {
        tt_float_mode before, mode;
        tt_read_float_mode(before);
        mode = (before & ~TT_FLUSH_BITS) | (tt_float_mode)bits;
        if (mode != before) tt_write_float_mode(mode);
    }
    """
    int ALL_FLUSH_BITS "TT_FLUSH_BITS"
    int flush_bits "tt_flush_bits"()
    void set_flush_bits "tt_set_flush_bits"(int bits)
