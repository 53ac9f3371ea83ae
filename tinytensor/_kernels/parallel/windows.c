/* `system.h` on Windows. */
#define WIN32_LEAN_AND_MEAN
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00 /* Windows 10, which Python needs too */
#include "system.h"

#include <malloc.h>
#include <windows.h>

int64_t tt_nanoseconds(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (int64_t)(ticks.QuadPart * (1e9 / per_second.QuadPart));
}

int64_t tt_rough_nanoseconds(void) { return (int64_t)GetTickCount64() * 1000000; }

/* GetThreadTimes advances in steps of about 16 ms, which is too coarse. */
int64_t tt_thread_nanoseconds(void) { return tt_nanoseconds(); }

void tt_sleep_for(int64_t nanoseconds) { Sleep((DWORD)((nanoseconds + 999999) / 1000000)); }

int tt_usable_cpus(void) {
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? __builtin_popcountll(allowed) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

int tt_leave_cpu(void) { return 0; }

int tt_current_cpu(void) {
    PROCESSOR_NUMBER cpu;
    GetCurrentProcessorNumberEx(&cpu);
    return 64 * cpu.Group + cpu.Number;
}

int64_t tt_last_cache_bytes(void) { return 0; }

void tt_yield_cpu(void) { SwitchToThread(); }

/* Windows marks none. A thread that is wrongly taken for it only finds that Python has no signal for it. */
int tt_is_main_thread(void) { return 1; }

int tt_process_id(void) { return (int)GetCurrentProcessId(); }

size_t tt_stack_bytes(void) {
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    return high - low;
}

void tt_call_after_fork(void (*in_child)(void)) {}

/* On x86-64 there is one calling convention, and nothing reads the thread's result. */
static HANDLE create_thread(void *(*function)(void *), void *argument, size_t stack_bytes) {
    LPTHREAD_START_ROUTINE entry = (LPTHREAD_START_ROUTINE)(void (*)(void))function;
    return CreateThread(NULL, stack_bytes, entry, argument, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
}

int tt_start_thread(void *(*function)(void *), void *argument, size_t stack_bytes) {
    HANDLE thread = create_thread(function, argument, stack_bytes);
    return thread && CloseHandle(thread);
}

int tt_run_on_new_stack(void *(*function)(void *), void *argument, size_t stack_bytes) {
    HANDLE thread = create_thread(function, argument, stack_bytes);
    return thread && WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0 && CloseHandle(thread);
}

static SRWLOCK sleep_lock = SRWLOCK_INIT;
static CONDITION_VARIABLE wake_up = CONDITION_VARIABLE_INIT;

void tt_sleep_while(const int64_t *word, int64_t mask, int64_t value) {
    AcquireSRWLockExclusive(&sleep_lock);
    while ((tt_atomic_load(word) & mask) == value) SleepConditionVariableSRW(&wake_up, &sleep_lock, INFINITE, 0);
    ReleaseSRWLockExclusive(&sleep_lock);
}

void tt_wake_sleepers(void) {
    AcquireSRWLockExclusive(&sleep_lock); /* one may be between its check and its sleep */
    ReleaseSRWLockExclusive(&sleep_lock);
    WakeAllConditionVariable(&wake_up);
}

double tt_physical_memory(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return (double)status.ullTotalPhys;
}

double tt_memory_rlimit(void) { return (double)SIZE_MAX; }

void *tt_allocate_aligned(size_t alignment, size_t nbytes) { return _aligned_malloc(nbytes, alignment); }

void tt_free_aligned(void *start) { _aligned_free(start); }

void tt_trim_heap(void) {}

/* Large pages take a privilege that ordinary processes lack. */
void *tt_map_pages(size_t nbytes) { return VirtualAlloc(NULL, nbytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE); }

void tt_unmap_pages(void *start, size_t nbytes) { VirtualFree(start, 0, MEM_RELEASE); }

void tt_ask_small_pages(void *start, size_t nbytes) {}

/* Pages that were given back might not be granted again. */
int tt_discard_pages(void *start, size_t nbytes) { return 0; }

void *tt_map_file(intptr_t file, size_t nbytes, int copy_on_write) {
    HANDLE mapping = CreateFileMappingW((HANDLE)file, NULL, copy_on_write ? PAGE_WRITECOPY : PAGE_READONLY, 0, 0, NULL);
    if (!mapping) return NULL;
    void *start = MapViewOfFile(mapping, copy_on_write ? FILE_MAP_COPY : FILE_MAP_READ, 0, 0, nbytes);
    DWORD error = GetLastError();
    CloseHandle(mapping); /* the view keeps it */
    SetLastError(error);
    return start;
}

void tt_unmap_file(void *start, size_t nbytes) { UnmapViewOfFile(start); }

/* Reads on an ordinary handle take turns and move its position, so the caller does better to read as usual. */
int tt_read_at(intptr_t file, void *target, size_t nbytes, int64_t offset) { return 0; }

/* MinGW's own versions of these use the x87, which loses digits, and all of them in the sine of a large number.
   So they are taken from Microsoft's C library, which Python has loaded. */
static void (*from_c_library(const char *name))(void) {
    return (void (*)(void))GetProcAddress(GetModuleHandleW(L"ucrtbase"), name);
}

#define FORWARD(name, parameters, arguments) \
    double name parameters { \
        static double (*found) parameters; \
        if (!found) found = (double (*) parameters)from_c_library(#name); \
        return found arguments; \
    }
#define UNARY(name) FORWARD(name, (double x), (x))
#define BINARY(name) FORWARD(name, (double x, double y), (x, y))

UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asinh) UNARY(acosh) UNARY(atanh) UNARY(erf) UNARY(lgamma)
UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log1p) BINARY(pow) BINARY(atan2)

__attribute__((optimize("O0"))) /* or gcc would make this call itself */
void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
