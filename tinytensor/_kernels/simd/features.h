/* Whether the CPU has dot products of bytes, or of bfloat16. The caller checks for the vectors themselves. */
#if defined(__x86_64__)
#include <cpuid.h>

static inline int tt_has_later_feature(int bit) { /* clang 14 has no name for some */
    unsigned a, b, c, d;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && a >= 1 && __get_cpuid_count(7, 1, &a, &b, &c, &d) && a >> bit & 1;
}
#define tt_has_avxvnni() tt_has_later_feature(4)
#define tt_has_avx512bf16() tt_has_later_feature(5)
#define tt_has_avx512vnni() (__builtin_cpu_supports("avx512vnni") != 0)
#define tt_has_dotprod() 0

#else
#define tt_has_avxvnni() 0
#define tt_has_avx512bf16() 0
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

#if defined(__x86_64__) && defined(TT_STAND_INS)
#undef tt_has_avx512bf16
#define tt_has_avx512bf16() 1
#define tt_has_amx() 1
#define tt_request_amx() 1

#elif defined(__x86_64__) && defined(__linux__)
#include <sys/syscall.h>
#include <unistd.h>

enum { TT_GET_SUPPORTED = 0x1021, TT_REQUEST_PERMISSION = 0x1023, TT_TILE_DATA = 18 }; /* of Linux 5.16's arch_prctl */

static inline int tt_has_amx(void) { /* its bfloat16, its tiles, and a kernel that can save those */
    unsigned a, b, c, d;
    unsigned long states = 0;
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && d >> 22 & 1 && d >> 24 & 1 &&
           syscall(SYS_arch_prctl, TT_GET_SUPPORTED, &states) == 0 && states >> TT_TILE_DATA & 1;
}
/* For all the threads of the process, and its forks. It fails if a stack for signals has no room for the tiles. */
#define tt_request_amx() (syscall(SYS_arch_prctl, TT_REQUEST_PERMISSION, (long)TT_TILE_DATA) == 0)

#else
#define tt_has_amx() 0
#define tt_request_amx() 0
#endif
