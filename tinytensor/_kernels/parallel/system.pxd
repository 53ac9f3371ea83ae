from libc.stdint cimport int64_t


cdef extern from "tinytensor/_kernels/parallel/system.h" nogil:
    bint has_avx2 "tt_has_avx2"()
    bint has_avx512 "tt_has_avx512"()
    bint is_main_thread "tt_is_main_thread"()
    int64_t rough_nanoseconds "tt_rough_nanoseconds"()
    int current_cpu "tt_current_cpu"()
    int usable_cpus "tt_usable_cpus"()
    long last_cache_bytes "tt_last_cache_bytes"()
    double physical_memory "tt_physical_memory"()
    double memory_rlimit "tt_memory_rlimit"()
    void trim_heap "tt_trim_heap"()
    size_t stack_bytes "tt_stack_bytes"()
    bint run_on_new_stack "tt_run_on_new_stack"(void* (*function)(void*) noexcept nogil, void* argument, size_t nbytes)
    void ask_huge_pages "tt_ask_huge_pages"(void* start, size_t length)
    bint discard_pages "tt_discard_pages"(void* start, size_t length)
    void spin_hint "tt_spin_hint"()

    int64_t atomic_load "tt_atomic_load"(int64_t* at)
    void atomic_store "tt_atomic_store"(int64_t* at, int64_t value)
    int64_t atomic_add "tt_atomic_add"(int64_t* at, int64_t value)  # returns the old value
    bint atomic_replace "tt_atomic_replace"(int64_t* at, int64_t expected, int64_t value)
