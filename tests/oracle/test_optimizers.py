"""Optimisers and schedulers against PyTorch's: their signatures, faults, first rates, state and pickles."""

import copy
import inspect
import warnings

import pytest
import torch
from support import output_of

import tinytensor as tt
from tinytensor.compat._optim import algorithms, optimizer, schedulers

NAMES = [name for name in torch.optim.__all__ if name[0].isupper() and name != "Optimizer"]
SCHEDULERS = torch.optim.lr_scheduler.__all__
OURS = vars(algorithms) | vars(schedulers) | {"torch": tt, "required": optimizer.required}
THEIRS = vars(torch.optim) | vars(torch.optim.lr_scheduler) | {"torch": torch}
THEIRS["required"] = inspect.getmodule(torch.optim.Optimizer).required
PRELUDE = """
a, b = torch.nn.Parameter(torch.ones(2, 2)), torch.nn.Parameter(torch.ones(1, 2))
class Own(Optimizer):
    def __init__(self, params, rate=required):
        super().__init__(params, {"rate": rate})
class Warmup(LRScheduler):
    def get_lr(self):
        return [rate * (self.last_epoch + self._step_count) / 8 for rate in self.base_lrs]
class Stepping(StepLR):
    def step(self, epoch=None):
        super().step(epoch)
        self.seen = self.get_last_lr()
class Factor:
    def __init__(self):
        self.by = 0.5
    def __call__(self, epoch):
        return self.by / (epoch + 1)
"""


def plain(value):
    """Something that compares equal across the libraries."""
    if isinstance(value, (tt.Tensor, torch.Tensor)):
        return [str(value.dtype).partition(".")[2], plain(value.tolist())]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return float(f"{value:.12g}") if isinstance(value, float) else value


def run(namespace, text):
    scope = dict(namespace)
    exec(PRELUDE, scope)
    with warnings.catch_warnings(action="ignore"):
        return eval(text, scope)


def outcome(namespace, text):
    try:
        return plain(run(namespace, text))
    except (ValueError, TypeError, KeyError, RuntimeError, ZeroDivisionError) as error:
        return type(error)


def assert_same(text):
    assert outcome(OURS, text) == outcome(THEIRS, text), text


@pytest.mark.parametrize("name", [*NAMES, "Optimizer", *SCHEDULERS])
def test_a_class_has_pytorchs_signature_and_place(name):
    ours, theirs = ([(each.name, each.kind, each.default) for each in inspect.signature(side[name]).parameters.values()]
                    for side in (OURS, THEIRS))
    assert ours == theirs and OURS[name].__module__ == THEIRS[name].__module__


@pytest.mark.parametrize("name", NAMES)
def test_each_setting_is_kept_or_refused_as_in_pytorch(name):
    values = {
        bool: ["True", "False"], type(None): ["True", "None"],
        tuple: ["(0.5, 0.5)", "(0.5, 2.0)", "(-1.0, 0.5)", "(0, 0.5)", "[0.5, 0.0]", "(0.5, -1.0)"],
    }
    for setting in [*inspect.signature(THEIRS[name]).parameters.values()][1:]:
        for value in values.get(type(setting.default), ["-1", "0", "0.5", "2"]):
            assert_same(f"[(o := {name}([a, b], {setting.name}={value})).defaults, o.state_dict(), repr(o)]")
    for arguments in ("[]", "a", "[1]", "[{'params': a, 'lr': 3}, {'params': [b], 'x': 1}]", "[a], torch.ones(2)",
                      "[a], torch.ones(1)", "[torch.ones(2)]", "[torch.ones(1, 1) * 1j]", "[('a', a), ('b', b)]",
                      "[a], fused=True, foreach=True", "[a], torch.ones(1), foreach=True"):
        assert_same(f"{name}({arguments}).state_dict()")
    with pytest.raises(NotImplementedError, match=f"{name}.step"):
        run(OURS, f"{name}([a]).step()")


@pytest.mark.parametrize("text", [
    "Own([a]).defaults", "Own([{'params': a, 'rate': 1}]).state_dict()", "Own([a], 1).zero_grad()",
    "Own([a], 1).step()", "SGD([{'params': {a}}])",
    "SGD([{'params': a}, {'params': a}])", "SGD([a, b, a]).state_dict()", "SGD([('a', a), b])",
    "SGD([a]).add_param_group({'params': [('b', b)]})", "SGD([a]).add_param_group([b])", "isinstance(AdamW([a]), Adam)",
    "SGD([a]).load_state_dict(SGD([a, b]).state_dict())", "Adam([a], betas=torch.ones(2, 1).unbind())",
    "Adam([a], betas=torch.zeros(2, 1).unbind()).defaults",
    "[o := SGD([('a', a)]), o.load_state_dict(SGD([b], 3).state_dict()), o.state_dict(), o.defaults][1:]",
    "[o := SGD([a]), o.register_state_dict_post_hook(lambda o, state: [*state]), o.state_dict()][2]",
    "[o := SGD([a]), o.register_load_state_dict_pre_hook(lambda o, _: SGD([a], 7).state_dict()), "
    "o.register_load_state_dict_post_hook(lambda o: o.state.update(done=1)), o.load_state_dict({}), o.state_dict()][4]",
    *(f"[o := {name}([a]), o.load_state_dict({{'state': {{5: {{'step': 3}}, 'own': 1}}, "
      "'param_groups': [{'params': [5], 'lr': 1}]}), o.state_dict()][2]" for name in ("Adam", "AdamW", "RMSprop")),
])
def test_groups_and_state(text):
    assert_same(text)


@pytest.mark.parametrize("name", sorted({*NAMES} - {"SparseAdam"}))
def test_the_state_after_training_loads(name, tmp_path):
    trained = run(THEIRS, f"{name}([a, b], 0.25)")

    def loss():
        trained.zero_grad()
        (total := sum(each.sin().sum() for each in trained.param_groups[0]["params"])).backward()
        return total

    trained.step(loss)
    torch.save(trained.state_dict(), tmp_path / "state")
    text = f"[o := {name}([a.data.double(), b]), o.load_state_dict(torch.load(path)), o.state_dict()][2]"
    ours, theirs = (plain(run(side | {"path": tmp_path / "state"}, text)) for side in (OURS, THEIRS))
    assert ours == theirs and plain(copy.deepcopy(run(OURS, f"{name}([a])")).defaults)


SCHEDULES = """
    LambdaLR(o, lambda epoch: 0.5 + epoch, *E); LambdaLR(o, [Factor(), Factor()], *E); LambdaLR(o, [abs], *E)
    MultiplicativeLR(o, Factor(), *E); MultiplicativeLR(o, 1, *E); StepLR(o, 2, 0.5, *E); StepLR(None, 2)
    MultiStepLR(o, [0, 4, 4], 0.5, *E); ConstantLR(o, 0.25, 4, *E); ConstantLR(o, 2); LinearLR(o, 0.25, 1.0, 5, *E)
    LinearLR(o, 0); ExponentialLR(o, 0.5, *E); PolynomialLR(o, 5, 2.0, *E); CosineAnnealingLR(o, 9, 0.01, *E)
    CosineAnnealingWarmRestarts(o, 3, 2, 0.01, *E); CosineAnnealingWarmRestarts(o, 9, 1, 0, *E)
    CosineAnnealingWarmRestarts(o, 1.5); ReduceLROnPlateau(o); ReduceLROnPlateau(o, 'max', min_lr=[1, 2])
    ReduceLROnPlateau(o, factor=1); ReduceLROnPlateau(o, 'most'); CyclicLR(o, 0.1, [1, 2], 3, **K)
    CyclicLR(o, 0.1, 1, 1, 2, 'triangular2', **K); CyclicLR(o, 0.1, 1, 5, mode='exp_range', gamma=0.5, **K)
    CyclicLR(o, 0.1, 1, 5, scale_fn=Factor(), cycle_momentum=False, **K); CyclicLR(o, 0.1, 1, mode='other')
    OneCycleLR(o, [1, 2], 20); OneCycleLR(o, 1); OneCycleLR(o, 1, 10, pct_start=0.1)
    OneCycleLR(o, 1, 10, pct_start=0.05)
    [OneCycleLR(o, 1, 9), OneCycleLR(o, 1, None, 2, 5, 0.3, 'linear', three_phase=True, **K)][1]
    [OneCycleLR(o, 1, 9), OneCycleLR(o, 1, 9, cycle_momentum=False, **K)][1]; OneCycleLR(o, 1, 9, anneal_strategy='')
    ChainedScheduler([ConstantLR(o), LinearLR(o)]); ChainedScheduler([]); ChainedScheduler([ReduceLROnPlateau(o)])
    SequentialLR(o, [ConstantLR(o), LinearLR(o, 0.5)], [2], *E); SequentialLR(o, [ConstantLR(o)], [2])
    SequentialLR(o, [ConstantLR(o), CosineAnnealingWarmRestarts(o, 2)], [0]); ChainedScheduler([StepLR(SGD([a]), 1)], o)
    SequentialLR(o, [LinearLR(o), ChainedScheduler([ConstantLR(o)])], [3]); Warmup(o, *E); Stepping(o, 2, 0.5, *E)
"""


@pytest.mark.parametrize("schedule", [each.strip() for each in SCHEDULES.strip().replace("\n", ";").split(";")])
def test_a_new_scheduler_sets_pytorchs_rates(schedule):
    groups = "[{'params': a, **G}, {'params': b, 'lr': 0.5, **G}]"
    for made in f"SGD({groups}, 2)", f"Adam({groups})", f"Adagrad({groups}, torch.tensor(0.5))":
        for last_epoch, given in (-1, {}), (3, {}), (3, {"initial_lr": 4.0}):
            assert_same(f"[E := [{last_epoch}], K := dict(last_epoch={last_epoch}), G := {given}, o := {made}, "
                        f"s := {schedule}, s.get_last_lr(), s.state_dict(), o.state_dict(), "
                        "s.load_state_dict(s.state_dict() | {'_last_lr': [7]}), s.state_dict()][5:]")


@pytest.mark.parametrize("text", [
    "StepLR(SGD([a]), 1).step()", "Warmup(SGD([a])).step()", "ReduceLROnPlateau(SGD([a])).step(1)",
    "ChainedScheduler([StepLR(SGD([a]), 1)]).step()", "CosineAnnealingWarmRestarts(SGD([a]), 1).step()",
    "ExponentialLR(SGD([a]), 0.5).get_lr()", "[o := Own([a], 1), o.register_step_pre_hook(print), o.step()]",
])
def test_a_further_step_is_refused(text):
    with pytest.raises(NotImplementedError, match=r"torch\.optim\.\S+\.(step|get_lr)"):
        run(OURS, text)


def test_pickles_pass_both_ways(tmp_path):
    theirs = run(THEIRS, "[StepLR(AdamW([a], 0.5), 2), Adagrad([b]), Muon([a])]")
    torch.save(theirs, tmp_path / "theirs.pt")
    assert output_of(f"""
        import pickle, tinytensor.compat
        tinytensor.compat.install()
        import torch
        schedule, *others = loaded = pickle.loads(pickle.dumps(torch.load(r"{tmp_path}/theirs.pt", weights_only=False)))
        torch.save(loaded, r"{tmp_path}/ours.pt")
        print(type(schedule.optimizer) is torch.optim.AdamW, isinstance(schedule, torch.optim.lr_scheduler.LRScheduler))
    """) == "True True"
    back = torch.load(tmp_path / "ours.pt", weights_only=False)
    assert [(type(each), plain(each.state_dict())) for each in back] == [
        (type(each), plain(each.state_dict())) for each in theirs]
