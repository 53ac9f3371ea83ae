"""What the profiler records, and how it shows that."""

import doctest
import gzip
import json
import pickle
import threading
from html.parser import HTMLParser

import numpy as np
import pytest
from support import output_of

import tinytensor as tt
from tinytensor._profiling import recording
from tinytensor.profiler import ProfilerActivity, profile, record_function, schedule

F = tt.nn.functional


def events_of(source, **options):
    names = {"tt": tt, "F": F, "np": np, "x": tt.ones(4, 4), "i": tt.tensor([1, 0]), "empty": tt.empty(0)}
    with profile(**options) as run:
        exec(source, names)
    return run.events()


def names_in(run):
    return [event.name for event in run.events()]


@pytest.fixture
def clock(monkeypatch):
    """It moves only when a test says so, in microseconds."""
    now = [0]
    monkeypatch.setattr(recording, "clock", lambda: now[0] * 1000)
    return lambda elapsed: now.append(now.pop() + elapsed)


@pytest.mark.parametrize(("source", "name", "nbytes"), [
    ("x + 1", "aten::add", 64), ("x += 1", "aten::add_", 0), ("x.T", "aten::numpy_T", 0), ("x[0]", "aten::select", 0),
    ("x[i]", "aten::index", 32), ("x[i] = 1", "aten::index_put_", 0), ("x.reshape(-1)", "aten::reshape", 0),
    ("x.double()", "aten::to", 128), ("x.float()", "aten::to", 0), ("x.max(0)", "aten::max", 48),
    ("tt.add(x, x, out=x)", "aten::add", 0), ("tt.add(x, x, out=empty)", "aten::add", 64), ("-x", "aten::neg", 64),
    ("F.silu(x, True)", "aten::silu_", 0), ("F.relu(x, inplace=True)", "aten::relu_", 0),
    ("F.relu(x)", "aten::relu", 64), ("F.normalize(x)", "tinytensor::normalize", 64), ("1 - x", "aten::rsub", 64),
    ("x.split(1)", "aten::split", 0), ("x.tolist()", "tinytensor::tolist", 0),
    ("tt.ones(9, device='meta')", "aten::ones", 0), ("tt.as_tensor(np.ones(9))", "aten::as_tensor", 0),
    ("tt.einsum('ij->i', x)", "aten::einsum", 16), ("tt.linalg.norm(x)", "aten::linalg_norm", 4),
])
def test_a_call_is_one_event_with_its_new_bytes(source, name, nbytes):
    assert [(event.name, event.cpu_memory_usage) for event in events_of(source)] == [(name, nbytes)]


def test_a_question_about_a_header_is_no_event():
    assert events_of("x.shape, x.size(0), x.dim(), len(x), x.dtype, x.is_cuda, x.is_contiguous(), x.numel()") == []


def test_a_function_that_hands_itself_over_is_one_event():
    double = tt.overrides.wrap_torch_function(lambda x: [x])(lambda x: x + x)
    with profile() as run:
        double(tt.ones(2))
    assert names_in(run) == ["aten::ones", double.__qualname__]


def test_shapes_are_recorded_and_grouped_on_request():
    source = "x + 1; x + 2; x + x; tt.cat([x, x], dim=1)"
    assert [event.input_shapes for event in events_of(source)] == [[]] * 4
    events = events_of(source, record_shapes=True)
    assert [row.count for row in events.key_averages()] == [3, 1]
    assert [(row.count, row.input_shapes) for row in events.key_averages(True)] == [
        (2, [[4, 4], []]), (1, [[4, 4], [4, 4]]), (1, [[[4, 4], [4, 4]], []])]


def test_times_nest_and_leave_out_the_profilers_own(clock, monkeypatch):
    for name in ("name_of", "_blocks_of", "_shape_of"):
        plain = getattr(recording, name)
        monkeypatch.setattr(recording, name, lambda *args, plain=plain: clock(1000) or plain(*args))

    @record_function("inner")
    def inner(x):
        clock(3)
        x.apply_(lambda value: clock(10) or value)

    x = tt.ones(2)
    with profile(record_shapes=True) as run, record_function("outer"):
        inner(x), x.size(), inner(x), clock(5)
    rows = [(row.key, row.count, row.self_cpu_time_total, row.cpu_time_total, row.cpu_time)
            for row in run.key_averages()]
    assert rows == [("outer", 1, 5, 51, 51), ("inner", 2, 6, 46, 23), ("tinytensor::apply_", 2, 40, 40, 20)]
    assert run.key_averages().self_cpu_time_total == 51


def test_labels_may_overlap_or_outlast_the_profile(clock):
    first, second, third = map(record_function, "abc")
    with record_function("before"), profile() as run:
        for action in (first.__enter__, second.__enter__, lambda: first.__exit__(None, None, None), third.__enter__):
            action(), clock(1)
    clock(9), second.__exit__(None, None, None)
    assert [(event.name, event.cpu_time_total, event.self_cpu_time_total) for event in run.events()] == [
        ("a", 2, 2), ("b", 3, 2), ("c", 1, 1)]


def test_an_error_passes_through_and_closes_the_mode():
    with pytest.raises(RuntimeError, match="view"), profile() as run:
        tt.ones(2).view(3)
    assert names_in(run) == ["aten::ones", "aten::view"] and not tt.overrides.has_torch_function([])


def test_other_handlers_see_nothing_of_it():
    seen = []

    class Watched(tt.Tensor):
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            seen.append(func.__name__)
            return super().__torch_function__(func, types, args, kwargs)

    x = tt.ones(2).as_subclass(Watched)
    with tt.device("meta"), profile(record_shapes=True) as run:
        y, z = x.view(1, 2), tt.ones(2)
    assert (seen, type(y), z.is_meta, names_in(run)) == (["view"], Watched, True, ["aten::view", "aten::ones"])


def test_each_thread_has_its_own():
    theirs = []
    thread = threading.Thread(target=lambda: theirs.extend(events_of("x.exp()")))
    with profile() as run:
        thread.start(), thread.join(), tt.zeros(1)
    assert (names_in(run), [event.name for event in theirs]) == (["aten::zeros"], ["aten::exp"])


@pytest.mark.parametrize(("acc_events", "expected"), [(False, [2, 2, 1]), (True, [2, 4, 5])])
def test_a_schedule_hands_over_each_cycle(acc_events, expected):
    counts = []
    with profile(schedule=schedule(wait=1, warmup=1, active=2), acc_events=acc_events,
                 on_trace_ready=lambda run: counts.append(names_in(run).count("aten::ones"))) as run:
        for step in range(11):
            tt.ones(1)
            if step < 10:
                run.step()
    starts = [event.time_range.start for event in run.events()]
    assert counts == expected and starts == sorted(starts) and run.events()[-2].trace_name == "ProfilerStep#10"


@pytest.mark.parametrize("name", [
    "with_stack", "with_flops", "with_modules", "experimental_config", "execution_trace_observer",
    "custom_trace_id_callback", "post_processing_timeout_s",
])
def test_an_option_without_effect_is_refused_by_name(name):
    with pytest.raises(NotImplementedError, match=name):
        profile(**{name: True})


def test_misuse_is_an_error_that_changes_nothing():
    with profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA]) as run:
        for call, error, message in [
            (profile().start, RuntimeError, "recording on this thread"), (run.start, RuntimeError, "started already"),
            (run.events, AssertionError, "no events"), (lambda: record_function(print), TypeError, "must be a str"),
            (lambda: profile(activities=["cpu"]), TypeError, "ProfilerActivity"),
            (lambda: profile(schedule=int), TypeError, "ProfilerAction"),
            (lambda: schedule(wait=0, warmup=0, active=0), AssertionError, "active=0"),
        ]:
            with pytest.raises(error, match=message):
                call()
        tt.ones(1)
    assert names_in(run) == ["aten::ones"]
    with pytest.raises(AttributeError, match="cannot sort by 'time'"):
        run.key_averages().table(sort_by="time")
    with pytest.raises(ValueError, match="time_unit"):
        run.key_averages().table(time_unit="h")


def test_a_table_is_sorted_and_cut(clock):
    with profile(profile_memory=True) as run:
        for name, elapsed in ("short", 500), ("a long name", 1500), ("short", 250), ("none", 250):
            with record_function(name):
                tt.zeros(256), clock(elapsed)
    table = run.key_averages().table("self_cpu_time_total", 2, max_name_column_width=8, header="Title")
    assert table.splitlines()[1:] == [
        "Title",
        "--------  ----------  ---------  -----------  ---------  ------------  -------  ------------  ----------",
        "    Name  Self CPU %   Self CPU  CPU total %  CPU total  CPU time avg  CPU Mem  Self CPU Mem  # of Calls",
        "--------  ----------  ---------  -----------  ---------  ------------  -------  ------------  ----------",
        "a lon...      60.00%    1.500ms       60.00%    1.500ms       1.500ms  1.00 KB           0 B           1",
        "   short      30.00%  750.000us       30.00%  750.000us     375.000us  2.00 KB           0 B           2",
        "--------  ----------  ---------  -----------  ---------  ------------  -------  ------------  ----------",
        "Self CPU time total: 2.500ms",
    ]
    assert "2 more not shown" in table._repr_html_() and "width:99.90%" in table._repr_html_()
    assert "aten::" not in run.key_averages().table(top_level_events_only=True)
    assert pickle.loads(pickle.dumps(table)) == table
    assert b"._" not in (stored := pickle.dumps(run.events())) and str(pickle.loads(stored)) == str(run.events())


def test_a_users_text_stays_text_in_a_notebook():
    label, tags, texts = '<img src=x onerror="alert(1)">&amp;', set(), []
    with profile() as run, record_function(label):
        pass
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, attributes: tags.add(tag), texts.append
    for shown in (run, run.events(), run.key_averages().table(header=label)):
        parser.feed(shown._repr_html_())
    assert "img" not in tags and texts.count(label) == 4
    assert profile()._repr_html_() is None and "<table" in events_of("")._repr_html_()


@pytest.mark.parametrize(("name", "read"), [("trace.json", bytes), ("trace.json.gz", gzip.decompress)])
def test_a_trace_holds_each_event(name, read, tmp_path):
    with profile(record_shapes=True) as run, record_function('a "label"\n'):
        tt.ones(2).exp()
    run.export_chrome_trace(tmp_path / name)
    outer, _, inner = json.loads(read((tmp_path / name).read_bytes()))["traceEvents"]
    assert (outer["name"], outer["ph"], inner["name"]) == ('a "label"\n', "X", "aten::exp")
    assert inner["args"] == {"Bytes": 8, "Input Dims": [[2]]} and outer["ts"] < inner["ts"] < outer["ts"] + outer["dur"]


@pytest.mark.parametrize("name", ["profile", "record_function", "schedule", "supported_activities"])
def test_an_example_holds(name):
    test = doctest.DocTestParser().get_doctest(getattr(tt.profiler, name).__doc__, {"tt": tt}, name, None, 0)
    assert test.examples and doctest.DocTestRunner(verbose=False).run(test).failed == 0


def test_it_is_pytorchs_under_compat():
    assert output_of("""
        import tinytensor.compat
        tinytensor.compat.install()
        import torch
        from torch.autograd.profiler import record_function
        from torch.profiler import profile
        with profile() as run, record_function("mine"):
            print(torch.autograd._profiler_enabled(), torch.profiler.record_function is record_function, end=" ")
        print(run.events()[0].name, torch.autograd._profiler_enabled())
    """) == "True True mine False"
