/* What the package asks of the CPU and the operating system. */
#ifndef TINYTENSOR_SYSTEM_H
#define TINYTENSOR_SYSTEM_H

#include <sched.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

static inline int tt_has_avx2(void) {
#if defined(__x86_64__)
    /* Every CPU with these three has F16C too. */
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#else
    return 0;
#endif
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

static inline void tt_ask_huge_pages(void *start, size_t length) {
#if defined(MADV_HUGEPAGE)
    madvise(start, length, MADV_HUGEPAGE);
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
