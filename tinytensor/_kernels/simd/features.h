/* Whether the CPU has dot products of bytes. The caller checks for the vectors themselves. */
#if defined(__x86_64__)
#include <cpuid.h>

static inline int tt_has_avxvnni(void) { /* clang 14 has no name for it */
    unsigned a, b, c, d;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && a >= 1 && __get_cpuid_count(7, 1, &a, &b, &c, &d) && a >> 4 & 1;
}
#define tt_has_avx512vnni() (__builtin_cpu_supports("avx512vnni") != 0)
#define tt_has_dotprod() 0

#else
#define tt_has_avxvnni() 0
#define tt_has_avx512vnni() 0
#if defined(__linux__)
#include <sys/auxv.h>
#define tt_has_dotprod() ((getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0)
#elif defined(__ARM_FEATURE_DOTPROD) /* as on every Mac */
#define tt_has_dotprod() 1
#else
#define tt_has_dotprod() 0
#endif
#endif
