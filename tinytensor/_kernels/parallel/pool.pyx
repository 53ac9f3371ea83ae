"""A small fork-safe thread pool. The caller works too, and never waits for a worker to wake."""

import os

from libc.math cimport ceil
from libc.stdint cimport INT64_MAX, int64_t

from tinytensor._kernels.parallel.lookahead cimport Lookahead, fetch_ahead
from tinytensor._kernels.parallel.subnormals cimport flush_bits, set_flush_bits
from tinytensor._kernels.parallel.system cimport (
    atomic_add, atomic_load, atomic_replace, atomic_store, call_after_fork, current_cpu, is_main_thread, leave_cpu,
    nanoseconds, rough_nanoseconds, sleep_for, sleep_while, spin_hint, start_thread, thread_nanoseconds, usable_cpus,
    wake_sleepers, yield_cpu,
)

from tinytensor._kernels.parallel.cgroups import CPU_QUOTA


cdef extern from *:
    """
    static __thread void *tt_interrupt;
    static __thread int tt_worker_number;
    """
    void* own_interrupt "tt_interrupt"
    int own_number "tt_worker_number"


cdef enum:
    MAX_THREADS = 256
    STACK_BYTES = 1 << 20  # the system's default may be as little as 128 KiB, or less with `ulimit -s`
    CHUNKS_PER_THREAD = 16
    SPIN_NANOSECONDS = 200_000
    SPINS_PER_CLOCK_READ = 64

# In nanoseconds.
cdef enum:
    WATCH = 2_000_000  # how often a worker checks that it has had its core to itself
    SOON = 15_000_000
    SHORTEST_REST = 6_000_000
    LONGEST_REST = 96_000_000  # it may go on for so long after the other work has ended
    BRIEF = 500_000  # less than the system lets a thread run for
    BETWEEN_CHECKS = 40_000_000  # for an interrupt

# The gate is one word: the number of workers inside the job, whether more may enter, and the job's number.
cdef enum:
    INSIDE_MASK = 0xFFFF
    OPEN = 0x10000
    JOB_SHIFT = 17

# A thread takes chunks from the front of its own share, then from the back of the others'.
# So a repeated call finds most of its data in the cache of the core that had it last time.
ctypedef struct Share:
    int64_t taken  # chunks from the front in the low half of the word, from the back in the high half
    char rest_of_cache_lines[120]

ctypedef struct Job:
    char apart_from_other_globals[128]
    int64_t gate  # idle workers spin on this, and find the job in the same cache line
    Task task
    void* context
    Py_ssize_t count
    int threads
    int flush_bits  # the caller's, so that no result depends on which thread computes it
    int64_t callers_cpu
    void* interrupt
    char apart_from_shares[128]
    Share shares[MAX_THREADS]

# What a worker knows of its own recent past.
ctypedef struct Watch:
    int64_t since
    int64_t cpu_time  # at that moment
    int64_t rest  # the length of the last one
    int64_t rest_end

cdef Job job
cdef int64_t in_use, sleepers, wanted_threads, settled_workers
cdef int workers, forks


cdef int thread_count() noexcept nogil:
    return <int>atomic_load(&wanted_threads)


cdef void set_thread_count(Py_ssize_t count) noexcept nogil:
    atomic_store(&wanted_threads, max(1, min(count, <Py_ssize_t>MAX_THREADS)))


cdef int thread_number() noexcept nogil:
    """Within a task: 0 for the caller, and less than the call's threads for a worker."""
    return own_number


cdef Interrupt* watch_for(Interrupt* interrupt) noexcept nogil:
    """Set what `interrupted` asks in this thread and in those that help it. Returns what it asked before."""
    global own_interrupt
    cdef Interrupt* before = <Interrupt*>own_interrupt
    own_interrupt = interrupt
    return before


cdef bint interrupted() noexcept nogil:
    """A long loop asks this every few microseconds at most. Once it is true, no result of the call matters."""
    cdef Interrupt* interrupt = <Interrupt*>own_interrupt
    cdef int64_t now
    if interrupt == NULL:
        return False
    if own_number == 0 and not interrupt.raised:
        now = rough_nanoseconds()
        if interrupt.due == 0:
            interrupt.due = now + BETWEEN_CHECKS
        elif now >= interrupt.due:
            if is_main_thread() and interrupt.check(interrupt):
                atomic_store(&interrupt.raised, 1)
            interrupt.due = rough_nanoseconds() + BETWEEN_CHECKS if is_main_thread() else INT64_MAX
    return atomic_load(&interrupt.raised)


cdef void parallel_for(Task task, void* context, Py_ssize_t count) noexcept nogil:
    parallel_for_on(thread_count(), task, context, count)


cdef void parallel_for_on(int threads, Task task, void* context, Py_ssize_t count) noexcept nogil:
    """Call `task` on ranges that cover 0..count, unless interrupted. While the pool is in use, the caller does it all.
    """
    cdef int i, spins = 0, forks_before = forks
    threads = <int>min(<Py_ssize_t>threads, count)
    if threads <= 1 or not atomic_replace(&in_use, 0, 1):
        work_alone(task, context, count)
        return
    start_workers(threads - 1)
    job.task, job.context, job.count, job.threads = task, context, count, threads
    job.interrupt, job.flush_bits = own_interrupt, flush_bits()
    atomic_store(&job.callers_cpu, current_cpu())
    for i in range(threads):
        job.shares[i].taken = 0

    atomic_add(&job.gate, (1 << JOB_SHIFT) + OPEN)
    if atomic_load(&sleepers):
        wake_sleepers()
    work(0)
    if forks != forks_before:  # in a signal handler, which counts as an interrupt; the pool has started afresh
        return
    atomic_add(&job.gate, -<int64_t>OPEN)
    while atomic_load(&job.gate) & INSIDE_MASK:
        spins += 1
        if spins % 256:
            spin_hint()
        else:
            yield_cpu()  # the worker may be waiting for this very core
            if interrupted() and forks != forks_before:
                return
    atomic_store(&in_use, 0)


cdef inline void work_alone(Task task, void* context, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t begin = 0, chunk = max(count // 64, 64)
    while begin < count and not (begin and interrupted()):
        task(context, begin, min(begin + chunk, count))
        begin += chunk


cdef void work(int thread) noexcept nogil:
    cdef Py_ssize_t each = min((job.count - 1) // job.threads + 1, <Py_ssize_t>CHUNKS_PER_THREAD)
    cdef Py_ssize_t chunks = job.threads * each, chunk, begin, end
    cdef int64_t taken, front, back
    cdef int i, owner
    for i in range(job.threads):
        owner = (thread + i) % job.threads
        while True:
            taken = atomic_add(&job.shares[owner].taken, <int64_t>1 << 32 if i else 1)
            front, back = taken & 0xFFFF, taken >> 32
            if front + back >= each:
                break
            chunk = owner * each + (each - 1 - back if i else front)
            begin, end = first_of_chunk(chunk, chunks), first_of_chunk(chunk + 1, chunks)
            if begin < end:
                job.task(job.context, begin, end)
                if interrupted():
                    return


cdef inline Py_ssize_t first_of_chunk(Py_ssize_t chunk, Py_ssize_t chunks) noexcept nogil:
    return job.count // chunks * chunk + job.count % chunks * chunk // chunks


cdef inline void begin_watch(Watch* watch) noexcept nogil:
    watch.since, watch.cpu_time = nanoseconds(), thread_nanoseconds()


cdef bint moves_to_idle_cpu() noexcept nogil:
    """Linux may wake a worker on the caller's core every time, while another is idle."""
    if not leave_cpu():
        return False
    cdef int64_t arrival = nanoseconds()
    yield_cpu()  # to any other work there
    return nanoseconds() - arrival < BRIEF


cdef void rest_if_crowded(Watch* watch) noexcept nogil:
    """A worker that shares its core only holds the caller up. So it rests, and for longer if that soon recurs."""
    cdef int64_t since = watch.since, cpu_time = watch.cpu_time
    cdef bint shares_cpu = 0 <= current_cpu() == atomic_load(&job.callers_cpu) and not moves_to_idle_cpu()
    if nanoseconds() - since > WATCH:
        begin_watch(watch)
        shares_cpu |= 3 * (watch.cpu_time - cpu_time) < 2 * (watch.since - since)
    if not shares_cpu:
        return
    watch.rest = 0 if since > watch.rest_end + SOON else min(max(4 * watch.rest, <int64_t>SHORTEST_REST),
                                                             <int64_t>LONGEST_REST)
    sleep_for(watch.rest)
    begin_watch(watch)
    watch.rest_end = watch.since


cdef void await_job_after(int64_t last_job, bint spin, Watch* watch, Lookahead* lookahead) noexcept nogil:
    cdef int64_t deadline = nanoseconds() + SPIN_NANOSECONDS
    while spin and nanoseconds() < deadline:
        for _ in range(SPINS_PER_CLOCK_READ):
            if atomic_load(&job.gate) >> JOB_SHIFT != last_job:
                return
            if not fetch_ahead(lookahead, own_number, thread_count()):
                spin_hint()
    atomic_add(&sleepers, 1)
    sleep_while(&job.gate, -(1 << JOB_SHIFT), last_job * (1 << JOB_SHIFT))
    atomic_add(&sleepers, -1)
    begin_watch(watch)


cdef void* run_worker(void* number) noexcept nogil:
    global own_number
    cdef int thread = <int><Py_ssize_t>number
    cdef int64_t seen, last_job = -1
    cdef Watch watch = Watch(0, 0, 0, 0)
    cdef Lookahead lookahead = Lookahead(0, 0)
    own_number = thread
    atomic_add(&settled_workers, 1)
    begin_watch(&watch)
    while True:
        await_job_after(last_job, thread < thread_count(), &watch, &lookahead)
        seen = atomic_load(&job.gate)
        while seen & OPEN and not atomic_replace(&job.gate, seen, seen + 1):
            seen = atomic_load(&job.gate)
        last_job = seen >> JOB_SHIFT
        if seen & OPEN:
            if thread < job.threads:
                watch_for(<Interrupt*>job.interrupt)
                set_flush_bits(job.flush_bits)
                work(thread)
            atomic_add(&job.gate, -1)
        rest_if_crowded(&watch)


cdef void start_workers(int needed) noexcept nogil:
    """If the system gives fewer threads, the others take over their shares.

    A thread's first use of its own variables has glibc reserve 64 MiB. The caller waits for that, or it could take
    the room that a later call has just found under a limit on memory.
    """
    global workers
    while workers < needed and start_thread(run_worker, <void*><Py_ssize_t>(workers + 1), STACK_BYTES):
        workers += 1
    while atomic_load(&settled_workers) < workers:
        yield_cpu()


cdef void start_afresh() noexcept nogil:
    """A forked child has no workers, whatever the parent's were doing."""
    global in_use, sleepers, settled_workers, workers, forks
    job.gate = in_use = sleepers = settled_workers = workers = 0
    forks += 1


cdef Py_ssize_t initial_thread_count():
    setting = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if setting.isdecimal() and int(setting) > 0:
        return min(int(setting), MAX_THREADS)
    return <Py_ssize_t>ceil(min(usable_cpus(), CPU_QUOTA))


call_after_fork(start_afresh)
set_thread_count(initial_thread_count())
