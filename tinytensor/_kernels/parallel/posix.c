/* `system.h` on Linux and macOS. */
#define _GNU_SOURCE
#include "system.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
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

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * (int64_t)1000000000 + now.tv_nsec;
}

int64_t tt_nanoseconds(void) { return read_clock(CLOCK_MONOTONIC); }

int64_t tt_thread_nanoseconds(void) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

void tt_sleep_for(int64_t nanoseconds) {
    nanosleep(&(struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000}, NULL);
}

void tt_yield_cpu(void) { sched_yield(); }

int tt_process_id(void) { return getpid(); }

#if defined(__linux__)

int64_t tt_rough_nanoseconds(void) { return read_clock(CLOCK_MONOTONIC_COARSE); }

int tt_usable_cpus(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
}

int tt_current_cpu(void) { return sched_getcpu(); }

int tt_leave_cpu(void) {
    cpu_set_t allowed, others;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 0;
    others = allowed;
    CPU_CLR(sched_getcpu(), &others);
    return sched_setaffinity(0, sizeof others, &others) == 0 && sched_setaffinity(0, sizeof allowed, &allowed) == 0;
}

int tt_is_main_thread(void) { return syscall(SYS_gettid) == getpid(); }

size_t tt_stack_bytes(void) {
    size_t nbytes = SIZE_MAX;
    pthread_attr_t settings;
    struct rlimit limit;
    if (tt_is_main_thread()) /* glibc would parse a file */
        return getrlimit(RLIMIT_STACK, &limit) == 0 ? limit.rlim_cur : nbytes;
    if (pthread_getattr_np(pthread_self(), &settings) == 0) {
        pthread_attr_getstacksize(&settings, &nbytes);
        pthread_attr_destroy(&settings);
    }
    return nbytes;
}

static void ask_huge_pages(void *start, size_t nbytes) { madvise(start, nbytes, MADV_HUGEPAGE); }

void tt_ask_small_pages(void *start, size_t nbytes) { madvise(start, nbytes, MADV_NOHUGEPAGE); }

int tt_discard_pages(void *start, size_t nbytes) { return madvise(start, nbytes, MADV_DONTNEED) == 0; }

#else

int64_t tt_rough_nanoseconds(void) { return read_clock(CLOCK_MONOTONIC_RAW_APPROX); }

int tt_usable_cpus(void) { return sysconf(_SC_NPROCESSORS_ONLN); }

int tt_current_cpu(void) { return -1; }

int tt_leave_cpu(void) { return 0; }

int tt_is_main_thread(void) { return pthread_main_np(); }

size_t tt_stack_bytes(void) { return pthread_get_stacksize_np(pthread_self()); }

static void ask_huge_pages(void *start, size_t nbytes) {}

void tt_ask_small_pages(void *start, size_t nbytes) {}

int tt_discard_pages(void *start, size_t nbytes) { return 0; }

#endif

int64_t tt_last_cache_bytes(void) {
#if defined(_SC_LEVEL3_CACHE_SIZE)
    return sysconf(_SC_LEVEL3_CACHE_SIZE);
#else
    return 0;
#endif
}

static int create_thread(pthread_t *thread, void *(*function)(void *), void *argument, size_t stack_bytes) {
    pthread_attr_t settings;
    pthread_attr_init(&settings);
    pthread_attr_setstacksize(&settings, stack_bytes);
    int started = pthread_create(thread, &settings, function, argument) == 0;
    pthread_attr_destroy(&settings);
    return started;
}

int tt_start_thread(void *(*function)(void *), void *argument, size_t stack_bytes) {
    pthread_t thread;
    sigset_t every_signal, before;
    sigfillset(&every_signal);
    pthread_sigmask(SIG_SETMASK, &every_signal, &before);
    int started = create_thread(&thread, function, argument, stack_bytes) && pthread_detach(thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

int tt_run_on_new_stack(void *(*function)(void *), void *argument, size_t stack_bytes) {
    pthread_t thread;
    return create_thread(&thread, function, argument, stack_bytes) && pthread_join(thread, NULL) == 0;
}

static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake_up = PTHREAD_COND_INITIALIZER;

void tt_sleep_while(const int64_t *word, int64_t mask, int64_t value) {
    pthread_mutex_lock(&sleep_lock);
    while ((tt_atomic_load(word) & mask) == value) pthread_cond_wait(&wake_up, &sleep_lock);
    pthread_mutex_unlock(&sleep_lock);
}

void tt_wake_sleepers(void) {
    pthread_mutex_lock(&sleep_lock); /* one may be between its check and its sleep */
    pthread_mutex_unlock(&sleep_lock);
    pthread_cond_broadcast(&wake_up);
}

static void forget_sleepers(void) {
    pthread_mutex_init(&sleep_lock, NULL);
    pthread_cond_init(&wake_up, NULL);
}

void tt_call_after_fork(void (*in_child)(void)) {
    pthread_atfork(NULL, NULL, forget_sleepers);
    pthread_atfork(NULL, NULL, in_child);
}

double tt_physical_memory(void) { return (double)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

double tt_memory_rlimit(void) {
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY}, data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return (double)(space.rlim_cur < data.rlim_cur ? space.rlim_cur : data.rlim_cur);
}

void *tt_allocate_aligned(size_t alignment, size_t nbytes) {
    void *start;
    return posix_memalign(&start, alignment, nbytes) == 0 ? start : NULL;
}

void tt_free_aligned(void *start) { free(start); }

/* glibc keeps freed pages that lie below any block in use, until it is told to look for them. */
void tt_trim_heap(void) {
#if defined(__GLIBC__)
    malloc_trim(0);
#endif
}

/* Huge pages need an aligned range, so this maps too much and trims both ends. */
void *tt_map_pages(size_t nbytes) {
    char *start = mmap(NULL, nbytes + TT_HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    size_t lead = -(uintptr_t)start % TT_HUGE_PAGE;
    if (lead) munmap(start, lead);
    munmap(start + lead + nbytes, TT_HUGE_PAGE - lead);
    ask_huge_pages(start + lead, nbytes);
    return start + lead;
}

void tt_unmap_pages(void *start, size_t nbytes) { munmap(start, nbytes); }

/* Without NORESERVE, a file larger than the memory could not be mapped. */
void *tt_map_file(intptr_t file, size_t nbytes, int copy_on_write) {
    void *start = copy_on_write ? mmap(NULL, nbytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, file, 0)
                                : mmap(NULL, nbytes, PROT_READ, MAP_SHARED, file, 0);
    return start == MAP_FAILED ? NULL : start;
}

void tt_unmap_file(void *start, size_t nbytes) { munmap(start, nbytes); }

int tt_read_at(intptr_t file, void *target, size_t nbytes, int64_t offset) {
    return pread(file, target, nbytes, offset) == (ssize_t)nbytes;
}
