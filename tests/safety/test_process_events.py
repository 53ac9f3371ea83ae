"""What happens to a whole process: forks, interrupts, its end, and threads that Python does not know."""

import os
import signal
import subprocess
import sys
import textwrap

import pytest
from support import PACKAGE, output_of, posix_only, threads_after_fork


@posix_only
@threads_after_fork
def test_a_fork_may_come_while_other_threads_compute():
    """With so long a switch interval, the forking thread runs only while the others are inside calls."""
    assert output_of("""
        import os, signal, sys, threading, time, warnings
        import tinytensor as tt

        warnings.simplefilter("ignore", DeprecationWarning)  # Python warns of any fork beside threads
        x, own, deque, finished = tt.ones(500, 500), tt.Generator(), tt.TensorDeque(maxlen=1), False
        calls = [
            lambda: tt.cat([x, x]).sum().item() == 5e5, lambda: x.sort().values.equal(x),
            lambda: tt.randn(1 << 18).std() > 0.9, lambda: tt.randn(1 << 18, generator=own).std() > 0.9,
            lambda: deque.append(x) or len(deque) == 1, lambda: tt.randint(9, (1 << 18,)).max() == 8,
            lambda: (x @ x).min() == 500, lambda: tt.linalg.inv(x + tt.eye(500)).max() < 1,
        ]

        def repeat(call):
            while not finished:
                assert call()

        signal.alarm(600)
        assert all([call() for call in calls])
        sys.setswitchinterval(1000)
        threads = [threading.Thread(target=repeat, args=[call]) for call in calls]
        for thread in threads:
            thread.start()
        statuses = set()
        for _ in range(4):
            time.sleep(0.005)
            if os.fork() == 0:
                signal.alarm(60)  # so that a deadlock ends
                os._exit(not all([call() for call in calls]))
            statuses.add(os.wait()[1])
            if statuses != {0}:
                break
        finished = True
        print(statuses)
    """, OMP_NUM_THREADS="3") == "{0}"


@posix_only
@pytest.mark.parametrize("call", [
    "tt.randn(3)", "tt.ones(1).numpy()", "tt.fft.fft(tt.ones(37))", "tt.array_api.asarray(1)",
])
def test_a_fork_waits_for_a_lazy_import(call):
    assert output_of(f"""
        import os, signal, sys, threading, time, warnings
        import tinytensor as tt

        class SlowFinder:
            def find_spec(self, name, path, target=None):
                if name == "numpy.version":
                    importing.set()
                    time.sleep(0.1)

        warnings.simplefilter("ignore", DeprecationWarning)
        importing = threading.Event()
        sys.meta_path.insert(0, SlowFinder())
        threading.Thread(target=lambda: {call}).start()
        assert importing.wait(60)
        if os.fork() == 0:
            signal.alarm(20)
            {call}
            os._exit(0)
        print(os.wait()[1])
    """) == "0"


@posix_only
@pytest.mark.parametrize("fork", ["os.waitpid(os.fork() or os._exit(0), 0)", "subprocess.run('true', preexec_fn=int)"])
@pytest.mark.parametrize("when", ["before", "during"])
def test_a_fork_does_not_wait_with_a_lock_that_the_import_needs(fork, when):
    """`logging` and `concurrent.futures` take such locks in their at-fork handlers, which run before ours."""
    assert output_of(f"""
        import faulthandler, os, subprocess, sys, threading, time, warnings
        import tinytensor as tt

        lock, importing = threading.Lock(), threading.Event()

        def register(now):
            if now == {when!r}:
                os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)

        class Finder:
            def find_spec(self, name, path, target=None):
                if name == "numpy.version":
                    register("during")
                    importing.set()
                if name == "numpy.linalg":
                    time.sleep(0.2)
                    with lock:
                        pass

        warnings.simplefilter("ignore", DeprecationWarning)
        faulthandler.dump_traceback_later(60, exit=True)
        register("before")
        sys.meta_path[:0] = [Finder()]
        thread = threading.Thread(target=tt.ones(1).numpy)
        thread.start()
        importing.wait()
        {fork}
        thread.join()
        print("done")
    """) == "done"


@posix_only
def test_a_fork_that_an_audit_hook_cancels_holds_nobody_up_for_good():
    assert output_of("""
        import concurrent.futures, os, sys
        import tinytensor as tt

        def forbid(event, arguments):
            if event == "os.fork":
                raise PermissionError

        sys.addaudithook(forbid)
        try:
            os.fork()
        except PermissionError:
            print(concurrent.futures.ThreadPoolExecutor().submit(tt.rand, 2).result(60).numel())
    """) == "2"


@posix_only
def test_a_fork_may_come_from_inside_a_guarded_section_or_use_one():
    assert output_of("""
        import os, signal, warnings
        os.register_at_fork(before=lambda: tt.rand(1), after_in_child=lambda: tt.rand(1))
        import tinytensor as tt
        from tinytensor._core.forks import fork_guard

        warnings.simplefilter("ignore", DeprecationWarning)
        signal.alarm(60)
        for _ in range(2):
            with fork_guard:
                child = os.fork()
            if child:
                os._exit(os.waitstatus_to_exitcode(os.wait()[1]))
            signal.alarm(60)
        print(tt.rand(2).numel())
    """) == "2"


ENDLESS = {
    "kernels": "while True: tt.cat([x, x.t()]).sort()",
    "products": "while True: x[:200] @ x[:, :200]",
    "in_numpy": "while True: x @ x",
    "random": "while True: tt.randint(9, x.shape)",
    "deque": "while True: deque.append(x)",
    # One call each, which would take hours.
    "feed": "tt.feed([[[[]] * 10**4] * 10**4] * 10**4)",
    "collate": "tt.collate([nest('text')])",
    "uncollate": "tt.uncollate(nest([]))",
}


@posix_only
def test_ctrl_c_interrupts_and_leaves_the_package_working():
    program = textwrap.dedent(f"""
        import signal, sys
        import tinytensor as tt

        def nest(leaf):
            for _ in range(40):
                leaf = [leaf, leaf]
            return leaf

        signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background inherits SIG_IGN
        x, deque = tt.ones(1000, 1000), tt.TensorDeque(maxlen=1)
        tt.rand(1), tt.cat([x]), x[:200] @ x[:, :200]  # whatever they import
        for name, source in {ENDLESS!r}.items():
            signal.alarm(60)  # in case the interrupt is ignored
            before, code = tt.memory_stats()["active_bytes"], compile(source, name, "exec")
            try:
                print("begun", flush=True)
                exec(code)
            except KeyboardInterrupt:
                deque.append(x)
                deque.clear()
            sound = x.untyped_storage().resizable() and tt.cat([x, x]).sum().item() == 2e6
            print(name, sound, tt.memory_stats()["active_bytes"] - before, flush=True)
    """)
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent), "OMP_NUM_THREADS": "3"}
    command = [sys.executable, "-Pc", program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as child:
        for name in ENDLESS:
            assert child.stdout.readline() == "begun\n"
            with pytest.raises(subprocess.TimeoutExpired):
                child.wait(0.03)
            child.send_signal(signal.SIGINT)
            assert child.stdout.readline() == f"{name} True 0\n"
    assert child.returncode == 0


CONSUMER = """
    import ctypes, sys, weakref
    import tinytensor as tt

    libc, api = ctypes.CDLL("kernel32" if sys.platform == "win32" else None), ctypes.pythonapi
    api.PyCapsule_GetPointer.restype = ctypes.c_void_p
    USED = b"used_dltensor_versioned"

    def consume(tensor):
        '''The deleter and its argument, as a consumer in C would keep them.'''
        capsule = ctypes.py_object(tensor.__dlpack__(max_version=(1, 0)))
        managed = api.PyCapsule_GetPointer(capsule, b"dltensor_versioned")
        api.PyCapsule_SetName(capsule, USED)
        return ctypes.c_void_p.from_address(managed + 16).value, managed
"""


def test_a_deleter_may_run_without_the_gil_and_on_a_foreign_thread():
    assert output_of(CONSUMER + """
    def without_the_gil(deleter, managed):
        ctypes.CFUNCTYPE(None, ctypes.c_void_p)(deleter)(managed)

    def on_a_foreign_thread(deleter, managed):
        thread, work = ctypes.c_void_p(), (ctypes.c_void_p(deleter), ctypes.c_void_p(managed))
        if sys.platform == "win32":
            thread.value = libc.CreateThread(None, None, *work, 0, None)
            tt.ones(1 << 20).sum()
            assert libc.WaitForSingleObject(thread, -1) == 0
        else:
            assert libc.pthread_create(ctypes.byref(thread), None, *work) == 0
            tt.ones(1 << 20).sum()
            assert libc.pthread_join(thread, None) == 0

    deaths = []
    for delete in [without_the_gil, on_a_foreign_thread] * 50:
        tensor = tt.ones(1000)
        reference, export = weakref.ref(tensor.untyped_storage(), deaths.append), consume(tensor)
        del tensor
        assert reference() is not None
        delete(*export)
    print(len(deaths), tt.memory_stats()["active_bytes"])
    """) == "100 0"


@pytest.mark.skipif(sys.platform != "linux", reason="registers with glibc's list of exit handlers")
def test_a_deleter_may_run_while_python_ends_and_afterwards():
    assert output_of(CONSUMER + """
    import atexit

    class Holder:
        def __del__(self, export=consume(tt.ones(9)), kind=ctypes.CFUNCTYPE(None, ctypes.c_void_p)):
            kind(export[0])(export[1])

    holder, (deleter, managed) = Holder(), consume(tt.ones(9))
    atexit.register(ctypes.CFUNCTYPE(None, ctypes.c_void_p)(deleter), managed)
    print(libc.__cxa_atexit(*map(ctypes.c_void_p, consume(tt.ones(9))), None))
    """) == "0"


def test_python_may_end_while_a_daemon_thread_computes():
    assert output_of("""
        import sys, threading, time
        import tinytensor as tt

        x, index = tt.ones(1000, 1000), tt.zeros(1 << 20, dtype=tt.long)

        def work():
            while True:
                tt.cat([x, x]).sort(), x.take(index)

        sys.setswitchinterval(1000)
        for _ in range(2):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.02)
        print("done")
    """, OMP_NUM_THREADS="3") == "done"
