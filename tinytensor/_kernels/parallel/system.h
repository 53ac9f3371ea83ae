/* What the package asks of the CPU and the operating system. */
#ifndef TINYTENSOR_SYSTEM_H
#define TINYTENSOR_SYSTEM_H

#include <pthread.h>
#include <sched.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>
#if defined(__linux__)
#include <sys/syscall.h>
#endif
#if defined(__GLIBC__)
#include <malloc.h>
#endif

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

static inline int tt_is_main_thread(void) {
#if defined(__linux__)
    return syscall(SYS_gettid) == getpid();
#else
    return pthread_main_np();
#endif
}

/* Good to a few milliseconds, and cheap to read. */
static inline int64_t tt_rough_nanoseconds(void) {
    struct timespec now;
#if defined(CLOCK_MONOTONIC_COARSE)
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
#else
    clock_gettime(CLOCK_MONOTONIC, &now);
#endif
    return now.tv_sec * (int64_t)1000000000 + now.tv_nsec;
}

static inline int tt_usable_cpus(void) {
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

/* Negative when the system does not say. */
static inline int tt_current_cpu(void) {
#if defined(__linux__)
    return sched_getcpu();
#else
    return -1;
#endif
}

/* Zero or less when the system does not say. */
static inline long tt_last_cache_bytes(void) {
#if defined(_SC_LEVEL3_CACHE_SIZE)
    return sysconf(_SC_LEVEL3_CACHE_SIZE);
#else
    return 0;
#endif
}

static inline double tt_physical_memory(void) { return (double)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

/* The lower of the limits on this process's address space and data, in bytes; huge if there is none. */
static inline double tt_memory_rlimit(void) {
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY}, data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return (double)(space.rlim_cur < data.rlim_cur ? space.rlim_cur : data.rlim_cur);
}

/* glibc keeps freed pages that lie below any block in use, until it is told to look for them. */
static inline void tt_trim_heap(void) {
#if defined(__GLIBC__)
    malloc_trim(0);
#endif
}

/* The size of this thread's stack; huge if the system does not say. */
static inline size_t tt_stack_bytes(void) {
    size_t nbytes = (size_t)-1;
#if defined(__linux__)
    pthread_attr_t settings;
    struct rlimit limit;
    if (tt_is_main_thread()) /* glibc would parse a file */
        return getrlimit(RLIMIT_STACK, &limit) == 0 ? limit.rlim_cur : nbytes;
    if (pthread_getattr_np(pthread_self(), &settings) == 0) {
        pthread_attr_getstacksize(&settings, &nbytes);
        pthread_attr_destroy(&settings);
    }
#endif
    return nbytes;
}

/* Whether the function could be run. It has returned by then. */
static inline int tt_run_on_new_stack(void *(*function)(void *), void *argument, size_t nbytes) {
    pthread_attr_t settings;
    pthread_t thread;
    pthread_attr_init(&settings);
    pthread_attr_setstacksize(&settings, nbytes);
    int started = pthread_create(&thread, &settings, function, argument) == 0;
    pthread_attr_destroy(&settings);
    return started && pthread_join(thread, NULL) == 0;
}

static inline void tt_ask_huge_pages(void *start, size_t length) {
#if defined(MADV_HUGEPAGE)
    madvise(start, length, MADV_HUGEPAGE);
#endif
}

/* Whether these private pages have gone back to the system, and so read as zeros. */
static inline int tt_discard_pages(void *start, size_t length) {
#if defined(__linux__)
    return madvise(start, length, MADV_DONTNEED) == 0;
#else
    return 0;
#endif
}

static inline void tt_spin_hint(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#define tt_atomic_load(at) __atomic_load_n(at, __ATOMIC_SEQ_CST)
#define tt_atomic_store(at, value) __atomic_store_n(at, value, __ATOMIC_SEQ_CST)
#define tt_atomic_add(at, value) __atomic_fetch_add(at, value, __ATOMIC_SEQ_CST)
#define tt_atomic_replace(at, expected, value) __sync_bool_compare_and_swap(at, expected, value)

#endif
