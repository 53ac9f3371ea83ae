"""The profiler's signatures, names and schedules, against PyTorch's."""

import inspect
from itertools import product
from operator import attrgetter

import pytest
import torch
from torch.autograd import profiler_util

import tinytensor as tt

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
CALLS = """
x + 1; 1 + x; 1 - x; x * x; x / 2; x // 2; x % 2; x ** 2; 2 ** x; x @ x; -x; abs(x); x == x; x < 1; ~i; i & i; i << 1
x.T; x.mT; x[0]; x[1:]; x[None]; x[i]; x[:, i]; float(s); bool(s); s.item(); x.double(); x.view(-1); x.add_(1)
torch.cat([x, x]); torch.ones(2); torch.einsum('ij->i', x); torch.linalg.inv(x); torch.fft.rfft(x); x.unique()
torch.special.expit(x); F.linear(x, x); F.layer_norm(x, [4]); F.silu(x, inplace=True); F.relu(x, inplace=True)
F.cross_entropy(x[:2], i); F.logsigmoid(x); F.conv1d(x[None], x[..., None]); F.unfold(x[None, None], 2); F.dropout(x)
F.embedding(i, x); F.scaled_dot_product_attention(x, x, x); F.pad(x, (1, 1)); x.softmax(0); F.nll_loss(x[:2], i)
""".strip().replace("\n", "; ").split("; ")


def parameters(function):
    return [(each.name, each.kind, each.default) for each in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("name", [
    "profile", "profile.start", "profile.stop", "profile.step", "profile.events", "profile.key_averages",
    "profile.export_chrome_trace", "record_function", "schedule", "supported_activities", "EventList.table",
    "EventList.key_averages", "EventList.total_average", "EventList.export_chrome_trace",
])
def test_a_signature_is_pytorchs(name):
    theirs = attrgetter(name)(profiler_util if name.startswith("EventList") else torch.profiler)
    assert parameters(attrgetter(name)(tt.profiler)) == parameters(theirs)


def test_the_constants_are_pytorchs():
    for kind in ("ProfilerActivity", "ProfilerAction"):
        for member in getattr(tt.profiler, kind):
            assert getattr(getattr(torch.profiler, kind), member.name).value == member.value, member


def outermost_calls(library):
    names = {"torch": library, "F": library.nn.functional, "x": library.eye(4), "i": library.tensor([1, 0]),
             "s": library.tensor(1.0)}
    with library.profiler.profile() as run:
        for call in CALLS:
            with library.profiler.record_function(call):
                eval(call, names)
    labels = [event for event in run.events() if event.cpu_parent is None]
    return {label.name: [event.name for event in label.cpu_children][-1] for label in labels}, run


def test_calls_and_attributes_have_pytorchs_names():
    (ours, our_run), (theirs, their_run) = outermost_calls(tt), outermost_calls(torch)
    assert ours == theirs and list(ours) == CALLS
    for pick in (lambda run: run.events()[0], lambda run: run.key_averages()[0]):
        assert {name for name in dir(pick(our_run)) if not name.startswith("_")} <= set(dir(pick(their_run)))


def test_schedules_agree():
    names = "wait", "warmup", "active", "repeat", "skip_first", "skip_first_wait"
    for values in product((0, 2), (0, 1), (1, 3), (0, 2), (0, 3), (0, 1)):
        ours, theirs = (library.profiler.schedule(**dict(zip(names, values, strict=True))) for library in (tt, torch))
        assert [ours(step).name for step in range(20)] == [theirs(step).name for step in range(20)]


@pytest.mark.parametrize("steps", [3, 6, 9])
def test_cycles_agree(steps):
    def cycles(library):
        seen, x = [], library.ones(2)
        plan = library.profiler.schedule(wait=1, warmup=1, active=2)
        with library.profiler.profile(schedule=plan, on_trace_ready=lambda run: seen.append(
                (run.step_num, {row.key: row.count for row in run.key_averages()}))) as run:
            for _ in range(steps):
                x.exp()
                run.step()
        return seen

    assert cycles(tt) == cycles(torch) != []
