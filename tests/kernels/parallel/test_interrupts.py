"""What a signal handler raises ends a call. Each of `CALLS` would otherwise run for hours."""

import pytest
from support import output_of, posix_only, threads_after_fork

# It counts the CPU's time: on a busy machine, a timer can ring before the call has begun.
INTERRUPTING = """
    import signal, threading, time

    def interrupt_after(seconds):
        def wait(end):
            while time.process_time() < end:
                time.sleep(0.001)
            signal.raise_signal(signal.SIGINT)

        threading.Thread(target=wait, args=[time.process_time() + seconds], daemon=True).start()
"""
PROGRAM = INTERRUPTING + """
    import tinytensor as tt, tinytensor.nn.functional as F
    tt.set_num_threads({threads})
    huge = tt.ones(1).expand
    x = tt.ones(1000)

    def interrupt(*_):
        {handler}
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    active = tt.memory_stats()["active_bytes"]
    interrupt_after(0.5)
    try:
        {call}
    except KeyboardInterrupt:
        print("stopped")
    assert tt.memory_stats()["active_bytes"] == active
    assert x.resize_(10**6)[:1000].sum() == 1000 and (tt.ones(300, 300) @ tt.ones(300, 300)).min() == 300
"""
CALLS = [
    "x.expand(2**40, -1).sum()",
    "x.expand(2**40, -1).argmax(0)",
    "x.expand(10**4, 10**4, -1).prod(-1).sum() + x.expand(10**11, -1).std()",
    "x[:1].expand(300, 2**36) @ huge(2**36, 300)",
    "huge(2**44) @ huge(2**44)",
    "F.scaled_dot_product_attention(x.view(1, -1), huge(2**34, 1000), huge(2**34, 4))",
    "F.conv2d(huge(1, 64, 300, 300), tt.ones(16, 64, 64, 64), padding=500)",
    "F.conv2d(tt.ones(1, 64, 99, 99), tt.ones(64, 64, 32, 32).to(memory_format=tt.channels_last), padding=300)",
    "huge(10**7, 10**5).topk(1)",
    "F.embedding_bag(tt.zeros(1, 10**6, dtype=int), huge(1, 10**6))",
    "F.max_pool1d(huge(1, 1, 4 * 10**6), 2 * 10**6, 1)",
    "F.avg_pool1d(huge(1, 1, 10**7), 5 * 10**6, 1)",
    "tt.cdist(huge(3000, 3000), huge(3000, 3000), 3.5)",
    "tt.ones(1, 10**6).index_fill_(0, tt.zeros(10**6, dtype=int), 2)",
    "tt.ones(1, 10**6).half().index_add_(0, tt.zeros(10**6, dtype=int), x[:1].half().expand(10**6, 10**6))",
]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("call", CALLS)
def test_a_long_call_stops_and_leaves_everything_sound(call, threads):
    assert output_of(PROGRAM.format(threads=threads, call=call, handler="pass")) == "stopped"


@pytest.mark.parametrize("format", ["float32", "int4"])
def test_a_packed_product_stops(format):
    """One that ran for hours would not fit in memory, so this compares the work done."""
    assert output_of(INTERRUPTING + f"""
    import tinytensor as tt
    from tinytensor._engine.packed import PackedMatrix
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background inherits none
    tt.set_num_threads(1)
    matrix, x = PackedMatrix(tt.ones(4096, 4096), "{format}"), tt.ones(8192, 4096)
    start = time.thread_time()
    matrix.product(x[:512])
    whole, start = 16 * (time.thread_time() - start), time.thread_time()
    interrupt_after(whole / 32)
    try:
        matrix.product(x)
    except KeyboardInterrupt:
        print(time.thread_time() - start < 0.7 * whole)
    """) == "True"


def test_a_handler_may_call_kernels_but_not_move_the_memory_in_use():
    handler = (
        "print((tt.ones(10**6) + 1).sum().item(), __import__('pytest').raises(RuntimeError, x.resize_, 10**6).type)"
    )
    program = PROGRAM.format(threads=3, call=CALLS[0], handler=handler)
    assert output_of(program) == "2000000.0 <class 'RuntimeError'>\nstopped"


@posix_only
def test_a_handler_that_returns_does_not_disturb_the_call():
    assert output_of("""
        import signal, tinytensor as tt
        seen = []
        signal.signal(signal.SIGALRM, lambda *_: seen.append(1))
        signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
        print(tt.ones(1024, dtype=int).expand(2**19, -1).sum().item() == 2**29, bool(seen))
        signal.setitimer(signal.ITIMER_REAL, 0)
    """) == "True True"


@posix_only
@threads_after_fork
def test_the_child_of_a_handler_gets_an_error_after_a_fork():
    assert output_of("""
        import os, signal, warnings, tinytensor as tt
        warnings.simplefilter("ignore")  # Python's, about forking with threads
        tt.set_num_threads(3)

        def fork(*_):
            if child := os.fork():
                os._exit(os.waitpid(child, 0)[1])

        signal.signal(signal.SIGALRM, fork)
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        try:
            tt.ones(1000).expand(2**40, -1).sum()
        except RuntimeError as error:
            print(error, tt.ones(10**6).sum().item())
    """) == "sum: a signal handler forked the process during this call 1000000.0"


TIMED = """
    import signal, warnings
    from safety.calls import READING, WRITING, Operands, contents, listed
    import tinytensor as tt

    class Timeout(RuntimeError):
        pass

    def time_out(*_):
        raised.append(True)
        raise Timeout

    warnings.simplefilter("ignore")
    signal.signal(signal.SIGALRM, time_out)
    tt.set_num_threads({threads})
"""


@posix_only
def test_no_call_of_any_family_swallows_what_a_handler_raises():
    assert output_of(TIMED.format(threads=3) + """
    for call in [*listed(READING, WRITING), "F.one_hot(v)", "tt.array_api.fft.fft(z)"]:
        if "saved_and_loaded" in call:
            continue
        operands = Operands(384, call)
        expected = contents(operands.run())
        for delay in (2e-5, 1e-4, 5e-4):
            operands.renew()
            raised = []
            try:
                signal.setitimer(signal.ITIMER_REAL, delay)
                operands.run()
                signal.setitimer(signal.ITIMER_REAL, 0)
                if raised:
                    print("swallowed:", call)
            except Timeout:
                pass
        if call in listed(READING) and contents(operands.run()) != expected:
            print("wrong afterwards:", call)
    """) == ""


@posix_only
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("call", ["tt.tan(z)", "z ** z", "z.view(1024, -1).t().tan()", "tt.pow(z, 0.3)"])
def test_an_elementwise_call_stops_instead_of_returning_part_of_a_result(call, threads):
    assert output_of(TIMED.format(threads=threads) + f"""
    z, raised = tt.tensor(0.5 + 0.25j, dtype=tt.complex128).expand(1 << 24), []
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        result = {call}
    except Timeout:
        print("result" in globals(), tt.memory_stats()["active_bytes"] < 1000)
    """) == "False True"


@posix_only
@pytest.mark.parametrize("call", ["z.tan_()", "tt.tan(z, out=z)"])
def test_an_elementwise_write_is_finished_first(call):
    assert output_of(TIMED.format(threads=1) + f"""
    z, raised = tt.full((1 << 23,), 0.5 + 0.25j, dtype=tt.complex128), []
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.005)
        {call}
    except Timeout:
        print(bool((z == z[0]).all()))
    """) == "True"


@posix_only
def test_a_copy_into_a_tensor_is_finished_first():
    assert output_of(TIMED.format(threads=1) + """
    target, raised = tt.zeros(1 << 28, dtype=tt.uint8), []
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        while True:
            target.view(1 << 14, -1).copy_(tt.arange(1, 1 + (1 << 14)).double().clamp(max=1)[:, None])
    except Timeout:
        print(bool(target.min() == target.max()))
    """) == "True"
