"""Most of the package loads on first use, and several threads may come to that at once."""

import pytest
from support import output_of


@pytest.mark.parametrize("stagger", [0, 1, 3])
def test_threads_can_be_the_first_to_use_each_part(stagger):
    assert output_of(f"""
        import io, sys, threading
        from concurrent.futures import ThreadPoolExecutor
        import tinytensor as tt

        uses = [
            "tt.array_api.sum", "tt.array_api.linalg.det", "tt.array_api.fft.fft", "tt.distributions.Normal",
            "tt.utils.data.DataLoader", "tt.nn.Conv1d(1, 1, 1)(tt.ones(1, 1))", "tt.nn.utils.rnn.pack_sequence",
            "tt.nn.utils.weight_norm", "tt.nn.init.eye_", "tt.ones(1, device='meta') + 1", "tt.eye(2).det()",
            "tt.save(tt.ones(1), io.BytesIO())", "repr(tt.randn(2).sort())", "dir(tt.nn)", "dir(tt.distributions)",
        ]
        together = threading.Barrier(6)

        def use_all(thread):
            for step in range(len(uses)):
                together.wait(60)
                try:
                    eval(uses[(step + thread * {stagger}) % len(uses)])
                except Exception as error:
                    print(repr(error))

        sys.setswitchinterval(1e-6)
        with ThreadPoolExecutor(together.parties) as pool:
            list(pool.map(use_all, range(together.parties)))
    """).strip() == ""


def test_other_threads_do_not_deadlock_while_the_first_draw_imports_numpy():
    assert output_of("""
        import sys, threading
        import tinytensor as tt

        class SlowFinder:
            def find_spec(self, name, path, target=None):
                if name == "numpy.version":
                    importing.set()
                    finished.wait(1)  # the main thread may have to wait for this import

        x, generator = tt.arange(3), tt.Generator().manual_seed(1)
        importing, finished = threading.Event(), threading.Event()
        x[[0, 1]]
        sys.meta_path.insert(0, SlowFinder())
        drawing = threading.Thread(target=generator.get_state)
        drawing.start()
        assert importing.wait(60)
        try:
            print(x[[0, 1]].tolist(), generator.manual_seed(2).initial_seed())
        finally:
            finished.set()
        drawing.join()
        print(generator.get_state().equal(tt.Generator().manual_seed(2).get_state()))
    """) == "[0, 1] 2\nTrue"


@pytest.mark.parametrize("name", ["max", "aminmax", "cummax", "sort", "pack"])
def test_a_pickle_finds_the_class_of_a_result_before_its_function_is_used(name):
    assert output_of(f"import pickle; print(pickle.loads(b'ctinytensor.return_types\\n{name}\\n.').__name__)") == name
