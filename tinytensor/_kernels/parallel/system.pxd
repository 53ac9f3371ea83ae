from libc.stdint cimport int64_t, intptr_t

ctypedef void* (*ThreadMain)(void* argument) noexcept nogil


cdef extern from "tinytensor/_kernels/parallel/system.h" nogil:
    enum: HUGE_PAGE "TT_HUGE_PAGE"

    int64_t nanoseconds "tt_nanoseconds"()
    int64_t rough_nanoseconds "tt_rough_nanoseconds"()
    int64_t thread_nanoseconds "tt_thread_nanoseconds"()
    void sleep_for "tt_sleep_for"(int64_t nanoseconds)

    int usable_cpus "tt_usable_cpus"()
    int current_cpu "tt_current_cpu"()
    bint leave_cpu "tt_leave_cpu"()
    int64_t last_cache_bytes "tt_last_cache_bytes"()
    void yield_cpu "tt_yield_cpu"()
    bint is_main_thread "tt_is_main_thread"()
    int process_id "tt_process_id"()
    size_t stack_bytes "tt_stack_bytes"()
    void call_after_fork "tt_call_after_fork"(void (*in_child)() noexcept nogil)
    bint start_thread "tt_start_thread"(ThreadMain function, void* argument, size_t stack_bytes)
    bint run_on_new_stack "tt_run_on_new_stack"(ThreadMain function, void* argument, size_t stack_bytes)
    void sleep_while "tt_sleep_while"(const int64_t* word, int64_t mask, int64_t value)
    void wake_sleepers "tt_wake_sleepers"()

    double physical_memory "tt_physical_memory"()
    double memory_rlimit "tt_memory_rlimit"()
    void* allocate_aligned "tt_allocate_aligned"(size_t alignment, size_t nbytes)
    void free_aligned "tt_free_aligned"(void* start)
    void trim_heap "tt_trim_heap"()
    void* map_pages "tt_map_pages"(size_t nbytes)
    void unmap_pages "tt_unmap_pages"(void* start, size_t nbytes)
    void ask_small_pages "tt_ask_small_pages"(void* start, size_t nbytes)
    bint discard_pages "tt_discard_pages"(void* start, size_t nbytes)

    void* map_file_pages "tt_map_file"(intptr_t file, size_t nbytes, bint copy_on_write)
    void unmap_file_pages "tt_unmap_file"(void* start, size_t nbytes)
    bint read_at "tt_read_at"(intptr_t file, void* target, size_t nbytes, int64_t offset)

    bint has_avx2 "tt_has_avx2"()
    bint has_avx512 "tt_has_avx512"()
    void spin_hint "tt_spin_hint"()

    int64_t atomic_load "tt_atomic_load"(int64_t* at)
    void atomic_store "tt_atomic_store"(int64_t* at, int64_t value)
    int64_t atomic_add "tt_atomic_add"(int64_t* at, int64_t value)  # returns the old value
    bint atomic_replace "tt_atomic_replace"(int64_t* at, int64_t expected, int64_t value)
