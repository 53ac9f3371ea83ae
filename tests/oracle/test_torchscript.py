"""Files that PyTorch has scripted, traced and frozen give the results that they give there."""

import io
import math
import zipfile
from itertools import product

import pytest
import torch
from script_samples import Colour, Span, language
from torch import nn

import tinytensor as tt

pytestmark = pytest.mark.filterwarnings("ignore")
X = torch.arange(-2.0, 4).view(2, 3)


def saved(module):
    torch.jit.save(module, file := io.BytesIO())
    return file.getvalue()


def loaded(data):
    return tt.jit.load(io.BytesIO(data)), torch.jit.load(io.BytesIO(data))


def ours(value):
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(ours, value))
    if isinstance(value, torch.dtype):
        return getattr(tt, str(value).removeprefix("torch."))
    return tt.from_dlpack(value.clone()) if isinstance(value, torch.Tensor) else value


def check(got, wanted, tolerance=1e-5):
    if isinstance(wanted, torch.Tensor):
        torch.testing.assert_close(torch.from_dlpack(got), wanted, rtol=tolerance, atol=tolerance, equal_nan=True)
    elif isinstance(wanted, dict):
        check(list(got.items()), list(wanted.items()))
    elif isinstance(wanted, list | tuple):
        assert isinstance(got, list) == isinstance(wanted, list)
        assert getattr(got, "_fields", None) == getattr(wanted, "_fields", None)
        for pair in zip(got, wanted, strict=True):
            check(*pair, tolerance)
    else:
        assert repr(got) == repr(wanted)


def check_call(our_method, method, *args, **keywords):
    try:
        with torch.jit.optimized_execution(False):
            wanted = method(*args, **keywords)
    except (RuntimeError, torch.jit.Error) as error:
        with pytest.raises(RuntimeError if isinstance(error, RuntimeError) else tt.jit.Error):
            our_method(*ours(args), **keywords)
    else:
        check(our_method(*ours(args), **keywords), wanted)


@pytest.fixture(scope="module")
def language_file():
    return saved(language())


@pytest.mark.parametrize("prepare", [lambda module: module, tt.freeze])
def test_the_language(language_file, prepare):
    module, theirs = loaded(language_file)
    prepare(module)
    check(module.state_dict(), theirs.state_dict())
    for name, *args in [
        ("forward", X), ("forward", X, 3, X), ("forward",), ("forward", 1), ("forward", X, "a"),
        ("forward", X, 1, X, X), ("forward", X.T),
        ("remember", X, 2), ("remember", -X, True), ("remember", X, 2.5), ("remember", X, 1 << 63),
        *(("loops", n) for n in (-5, 0, 4, 30)), ("containers", (3, 2, 9), {"a": 1}), ("containers", [], {}),
        *(("kinds", value, Span(1, X), Colour.GREEN) for value in (None, 3, "a", [X, X], 2.5)),
        ("tensors", X, torch.float16), ("managed", X, True), ("managed", X, False), ("chosen", X, "0"),
        ("chosen", X, "restored"), ("chosen", X, "missing"),
    ]:
        check_call(getattr(module, name), getattr(theirs, name), *args)
    check_call(module, theirs, X, scale=0.5)
    check_call(module, theirs, X, size=0.5)
    check_call(module.hooked, theirs.hooked, X)
    module.gain = theirs.gain = 4
    check_call(module, theirs, X)
    check_call(module.train(), theirs.train(), X)
    check(module.state_dict(), theirs.state_dict())
    check([module.WIDTH, module.gain, module.history, module.original_name],
          [theirs.WIDTH, theirs.gain, theirs.history, theirs.original_name])


INTS, FLOATS = [0, 1, -7, 3, (1 << 63) - 1, (1 << 53) + 1], [0.0, -0.0, 0.1, 2.5, -3.5, 1e12, math.inf, math.nan]
TEXTS = ["", "a", "hello World", " é-b\r\n", "a,b,,a", "12", "AB"]
VALUES = {"int": INTS, "float": FLOATS, "str": TEXTS, "bool": [False, True]}
ARITHMETIC = "a + b; a - b; a * b; a / b; a // b; a % b; a ** b; a < b; min(a, b); max(a, b); divmod(a, b)"
EXPRESSIONS = {
    "int int": f"{ARITHMETIC}; a & b; a << (b & 31); a >> (b & 31); torch.fmod(a, b); torch.gcd(a, b); hex(a); -a",
    "float float": f"{ARITHMETIC}; torch.log(a, b); torch.atan2(a, b); torch.copysign(a, b)",
    "int float": "a + b; a / b; a // b; a % b; min(a, b); float(a); torch.sqrt(a); round(a); abs(a)",
    "float bool": "str(a); '{}{0}{}'.format(a, b); round(a); torch.log(a); torch.exp(a); torch.sqrt(a); torch.acos(a); "
                  "bool(a); int(b); torch.isnan(a); torch.floor(a if abs(a) < 1e15 else 0.); "
                  "int(a if abs(a) < 1e15 else 0.); '%s, %f%% %e %d' % (a, a, a, 3)",
    "str str": "a + b; a < b; b in a; a.find(b); a.find('l', 1, -8); a.rfind(b); a.index(b); a.startswith(b); "
               "a.endswith(b); a.count(b + 'a'); a.split(b + ','); a.rsplit(b + ',', 1); a.join([b, b]); a.strip(b); "
               "a.partition(b + ','); a.rpartition(b + ','); a.replace(b + 'a', 'x')",
    "str bool": "len(a); a.split(); a.rsplit(); a.strip(); a.lstrip(); a.rstrip(); a.upper(); a.lower(); a.title(); "
                "a.capitalize(); a.swapcase(); a.isalpha(); a.isalnum(); a.isdigit(); a.isspace(); a.islower(); "
                "a.isupper(); a.istitle(); a.ljust(6); a.rjust(6, '*'); a.zfill(5); a.splitlines(b); a[3:]; a[-1]; "
                "int(a); float(a); ord(a); ''.join(list(a)); a.expandtabs()",
}


@pytest.mark.parametrize(("types", "expression"), [
    (types, expression) for types, expressions in EXPRESSIONS.items() for expression in expressions.split("; ")])
def test_numbers_and_strings(types, expression):
    first, second = types.split()
    unit = torch.jit.CompilationUnit(f"def f(a: {first}, b: {second}):\n  return {expression}\n")
    module, theirs = loaded(unit.f.save_to_buffer())
    for a, b in product(VALUES[first], VALUES[second]):
        if (types, expression) == ("int int", "a % b") and b in (0, (1 << 63) - 1):
            continue  # PyTorch's process ends, or its sum overflows
        if expression not in ("a.split()", "a.splitlines(b)") or a.isascii():  # it takes some bytes for white space
            check_call(module, theirs, a, b)


@pytest.mark.parametrize("body", [
    "return torch.zeros(4).split(2) + x.split(1)", "return torch.zeros(4).split(2) * 2",
    "return [torch.zeros(4)] + x.split(1) + x.split(1)", "return [torch.zeros(4), x][:1] + x.split(1)",
    "rows = x.exp().split(1) * 2; same = x.exp(); rows[0].add_(1); return [same * 1]",
])
def test_freezing_shares_no_tensor_that_a_list_gives_away(body):
    unit = torch.jit.CompilationUnit("def f(x):\n  " + body.replace("; ", "\n  ") + "\n")
    module, theirs = loaded(unit.f.save_to_buffer())
    for tensor in tt.freeze(module)(ours(X)):
        tensor.fill_(7)
    check_call(module, theirs, X)


class Rare(nn.Module):
    limit: int | None

    def __init__(self):
        super().__init__()
        self.limit = None

    def forward(self, x):
        limit = self.limit
        if x.sum() > 100:
            assert limit is not None
            x = x + (1 if limit > 3 else 2)
        ones = torch.ones(1, 1, dtype=torch.int64)
        return (torch.norm(x), torch.norm(x, "fro", [1]), torch.norm(x, "nuc"), torch.norm(x, "nuc", None, True),
                torch.norm(x, "nuc", [1, 0], True), torch.ops.aten._safe_softmax(x, 1, torch.float64),
                torch.tensordot(x, x, ([0], [0])),
                nn.functional.ctc_loss(x[:, None], ones, ones[0] * 2, ones[0], reduction="none"))


def test_norms_by_name_numbered_choices_and_a_branch_that_must_fail():
    module, theirs = loaded(saved(torch.jit.script(Rare())))
    check_call(module, theirs, X)
    check_call(tt.freeze(module), theirs, X)
    check_call(module, theirs, X + 100)


@pytest.mark.parametrize("version", [3, 4, 5, 10])
def test_operators_that_changed(version):
    unit = torch.jit.CompilationUnit("""
def f(a: Tensor, n: int):
  return (a / 2, a / a.flip(0), a / 2.5, a.float() / 2, n / 2, torch.div(a, 2, rounding_mode='floor'),
          a.float().div_(2), torch.full([2], n), torch.full([2], n, dtype=3), torch.linspace(0, 1, n))
""")
    with zipfile.ZipFile(io.BytesIO(unit.f.save_to_buffer())) as new, zipfile.ZipFile(file := io.BytesIO(), "w") as old:
        for name in new.namelist():
            old.writestr(name, f"{version}\n" if name.endswith("/version") else new.read(name))
    check_call(*loaded(file.getvalue()), torch.tensor([-7, 3, 5]), 7)


class Padded(nn.Module):
    def __init__(self, **options):
        super().__init__()
        self.encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(8, 2, 16, batch_first=True, **options), 2)
        self.attention = nn.MultiheadAttention(8, 2, batch_first=True)

    def forward(self, x):
        padding = torch.arange(x.size(1)) >= x.size(1) - torch.arange(x.size(0))[:, None]
        x = self.encoder(x, src_key_padding_mask=padding)
        return x, self.attention(x, x, x, padding)


class Packed(nn.Module):
    def __init__(self):
        super().__init__()
        self.bag, self.lstm = nn.EmbeddingBag(5, 4), nn.LSTM(4, 3)

    def forward(self, x):
        packed = nn.utils.rnn.pack_padded_sequence(x, torch.tensor([2, 5]), enforce_sorted=False)
        return nn.utils.rnn.pad_packed_sequence(self.lstm(packed)[0]), self.bag(x.argmax(2))


def images():
    return nn.Sequential(nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(True), nn.MaxPool2d(2), nn.Upsample(None, 1.5),
                         nn.ConvTranspose2d(8, 4, 2), nn.AdaptiveAvgPool2d(2), nn.Flatten(), nn.Linear(16, 5))


MODELS = {
    "images": (images, (2, 3, 9, 9)), "padded": (Padded, (3, 5, 8)),
    "packed": (Packed, (5, 2, 4)), "gru": (lambda: nn.Sequential(nn.GRU(4, 3, 2)), (5, 2, 4)),
    "norm first": (lambda: Padded(norm_first=True, activation="gelu"), (3, 5, 8)),
    "lstm": (lambda: nn.Sequential(nn.LSTM(4, 3, bidirectional=True)), (5, 2, 4)),
}


@pytest.mark.parametrize("how", ["script", "trace", "freeze"])
@pytest.mark.parametrize("name", MODELS)
def test_layers(name, how):
    make, shape = MODELS[name]
    model, x = make().eval(), torch.randn(shape)
    with torch.no_grad(), tt.no_grad():
        program = torch.jit.script(model) if how == "script" else torch.jit.trace(model, x, check_trace=False)
        module, theirs = loaded(saved(torch.jit.freeze(program) if how == "freeze" else program))
        check(module.state_dict(), theirs.state_dict())
        check_call(module, theirs, x)
        check_call(tt.freeze(module), theirs, x)


@pytest.mark.parametrize("register", ["register_forward_hook", "register_forward_pre_hook"])
def test_a_hook_that_would_never_be_called_is_refused(register):
    for module in loaded(saved(torch.jit.script(nn.Sequential(nn.ReLU())))):
        with pytest.raises(RuntimeError, match="not supported on"):
            getattr(next(module.children()), register)(print)


class Writing(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second, self.third = (nn.Linear(3, 3).requires_grad_(False) for _ in range(3))

    def forward(self, x):
        torch.neg(self.first.weight, out=self.first.weight)
        return self.third(self.second(self.first(x)))

    @torch.jit.export
    def scale(self, factor: float):
        self.second.weight.mul_(factor)


def test_freezing_leaves_the_weights_that_any_method_writes():
    module, theirs = loaded(saved(torch.jit.script(Writing())))
    check_call(tt.freeze(module).scale, theirs.scale, 2.0)
    check_call(module, theirs, X)
    assert [tt.weight_format(child.weight) for child in module.children()] == [None, None, "float32"]


def test_conversion_reaches_the_list_of_a_recurrent_layers_weights():
    module, theirs = loaded(saved(torch.jit.script(nn.Sequential(nn.LSTM(4, 3)))))
    check_call(module.double(), theirs.double(), torch.randn(5, 2, 4).double())


@pytest.mark.parametrize("dtype", [torch.qint8, torch.float16])
@pytest.mark.parametrize("script", [torch.jit.script, lambda model: torch.jit.trace(model, torch.ones(1, 40))])
def test_dynamically_quantized_matrices(script, dtype):
    model = torch.ao.quantization.quantize_dynamic(nn.Sequential(nn.Linear(40, 8)), dtype=dtype)
    module, _ = loaded(saved(script(model)))
    x = torch.randn(3, 40)
    check(module(ours(x)), nn.functional.linear(x, model[0].weight().dequantize(), model[0].bias()), 0.02)


def test_load_hands_a_program_on_unless_it_takes_only_weights():
    data = saved(torch.jit.script(nn.Linear(3, 2)))
    check_call(tt.load(io.BytesIO(data), weights_only=False), torch.load(io.BytesIO(data), weights_only=False), X)
    for library in tt, torch:
        with pytest.raises(RuntimeError, match="TorchScript"):
            library.load(io.BytesIO(data))
