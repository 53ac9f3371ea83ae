/* What the package asks of the CPU and the operating system. `posix.c` and `windows.c` each have the answers. */
#ifndef TINYTENSOR_SYSTEM_H
#define TINYTENSOR_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

enum { TT_HUGE_PAGE = 2 * 1024 * 1024 };

/* Time, in nanoseconds. */
int64_t tt_nanoseconds(void);
int64_t tt_rough_nanoseconds(void);  /* good to some milliseconds, and cheap to read */
int64_t tt_thread_nanoseconds(void); /* how long this thread has run; `tt_nanoseconds` if the system cannot tell */
void tt_sleep_for(int64_t nanoseconds);

/* CPUs, threads and processes. */
int tt_usable_cpus(void);
int tt_current_cpu(void);          /* negative if the system does not say */
int tt_leave_cpu(void);            /* whether this thread could move to another; it may then run on any again */
int64_t tt_last_cache_bytes(void); /* zero or less if the system does not say */
void tt_yield_cpu(void);
int tt_is_main_thread(void); /* true if the system does not say */
int tt_process_id(void);
size_t tt_stack_bytes(void); /* of this thread; huge if the system does not say */
void tt_call_after_fork(void (*in_child)(void));
/* Whether it has started. It gets no signals, which are for Python's threads. */
int tt_start_thread(void *(*function)(void *), void *argument, size_t stack_bytes);
/* Whether the function could be run. It has returned by then. */
int tt_run_on_new_stack(void *(*function)(void *), void *argument, size_t stack_bytes);

/* The one place where threads sleep until a word changes. Whoever changes it then wakes them. */
void tt_sleep_while(const int64_t *word, int64_t mask, int64_t value);
void tt_wake_sleepers(void);

/* Memory. What cannot be had is NULL. */
double tt_physical_memory(void);
double tt_memory_rlimit(void); /* the lower of the limits on address space and data; huge if there is none */
void *tt_allocate_aligned(size_t alignment, size_t nbytes);
void tt_free_aligned(void *start);
void tt_trim_heap(void);
void *tt_map_pages(size_t nbytes); /* zeros, on huge pages where the system has them */
void tt_unmap_pages(void *start, size_t nbytes);
void tt_ask_small_pages(void *start, size_t nbytes);
int tt_discard_pages(void *start, size_t nbytes); /* whether they have gone back to the system, and so read as zeros */

/* Files, by a descriptor or on Windows a handle. A failure to map leaves `errno` or the last error set. */
void *tt_map_file(intptr_t file, size_t nbytes, int copy_on_write);
void tt_unmap_file(void *start, size_t nbytes);
int tt_read_at(intptr_t file, void *target, size_t nbytes, int64_t offset); /* whether it could, leaving the position */

static inline int tt_has_avx2(void) {
#if defined(__x86_64__)
    /* Every CPU with these three has F16C too. */
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#else
    return 0;
#endif
}

static inline int tt_has_avx512(void) {
#if defined(__x86_64__)
    return tt_has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw")
        && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#else
    return 0;
#endif
}

static inline void tt_spin_hint(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
}

#define tt_atomic_load(at) __atomic_load_n(at, __ATOMIC_SEQ_CST)
#define tt_atomic_store(at, value) __atomic_store_n(at, value, __ATOMIC_SEQ_CST)
#define tt_atomic_add(at, value) __atomic_fetch_add(at, value, __ATOMIC_SEQ_CST)
#define tt_atomic_replace(at, expected, value) __sync_bool_compare_and_swap(at, expected, value)

#endif
