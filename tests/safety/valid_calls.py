"""Every public callable, found by walking the package, with calls of it that succeed.

The calls are recorded while the docstrings' examples and `MORE_EXAMPLES` run. A callable that has none, such as an
operator, gets those of `GUESSES` that it accepts.
"""

import ast
import copy
import doctest
import importlib
import importlib.util
import inspect
import io
import pickle
import pkgutil
import warnings
from collections import defaultdict, namedtuple
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import BuiltinMethodType, GetSetDescriptorType, MethodType, MethodWrapperType, SimpleNamespace

import numpy as np

import tinytensor as tt
import tinytensor.array_api as xp
from tinytensor._ops.aten import LIBRARIES

# Paths that the docstrings do not take. Files go to the working directory.
MORE_EXAMPLES = """
x[1]; x[1:, ::2]; x[None, ..., -1]; x[i]; x[m]; x[:, i]; x[i, i]; x[[0, 1], 1:]; x[m[:, 0], 1]; x[True]; x[i[0]]
x[1] = 2; x[1] = x[0]; x[:, 1:] = x[:, :1]; x[m] = 1.5; x[i] = x; x[i, i] = x[0, 0]; x[m[:, 0], 1:] = 7
y = x.clone(); y.__setattr__("a", 1); y.__delattr__("a"); tt.zeros(1, 2, 2).baddbmm_(x[None], x.T[None])
x.data = i; x.real = 1; x.to(tt.cfloat).imag = x; x.requires_grad = False
s = tt.UntypedStorage(8); s[1] = 2; s[1]; tt.Tensor(s); x.shape[0]; x.shape[:1]; x.shape + (1,); x.shape * 2
x.set_(x.storage()); x.to_sparse_csc().to_dense(); x.to_sparse_bsr((1, 3)).to_sparse(); x.to_sparse().to_sparse_csr()
x.__dlpack__(max_version=(1, 0), dl_device=(1, 0), copy=True); x.__array__(np.float64, True); x.__format__("")
x.__array_function__(np.concatenate, (tt.Tensor,), ([x, x],), {"axis": 1}); x.__array_ufunc__(np.add, "__call__", x, 1)
x.__array_ufunc__(np.add, "__call__", x, x, out=(x,)); x.__deepcopy__({}); s.__deepcopy__({}); x.__reduce_ex__(5)
x.__init__([1, 2]); x.__init__(4, 5); s.__init__([1, 2, 3] * 4); tt.Tensor(x); tt.FloatTensor(2, 3); x.new([1])
tt.cat([x, x.T.contiguous().T, x.long()], 1); tt.stack((x, x.numpy()), 2); tt.cat([tt.zeros(0), x], dtype=tt.half)
tt.tensor([[1, 2.5], (True, np.float32(3))]); tt.tensor([x, x]); tt.tensor([x[0], [1, 2, 3]]); tt.feed(x.numpy())
tt.asarray(bytearray(8), dtype=tt.int16); tt.asarray(x.numpy(), copy=True); tt.from_dlpack(x.numpy(), copy=True)
tt.collate([{"a": x, "b": (1, 2.5), "c": "s"}] * 2); tt.collate([Pair(x, 1), Pair(x, 2)], convert=tt.clone)
tt.collate([{"a": x, "b": 1}] * 2, out={"a": tt.zeros(3, 2, 3), "b": tt.zeros(2)}); tt.collate([Record(x)] * 2)
tt.collate([{"a": x}] * 2, out={"a": np.zeros((2, 2, 3))}); tt.uncollate({"a": x, "b": [i, ["p", "q"]]})
tt.utils.data.default_collate([{"a": x, "b": [1, 2]}] * 2); tt.pad_stack([x, x[:1]], value=1, multiple_of=(2, 4))
tt.nn.utils.rnn.pad_sequence([x, x[:1]], True, 1.0, "left"); tt.pack([x, x[:, :1]], 1); tt.unpack(x, [0, 1, 3], 1)
x.set_(tt.ones(9).untyped_storage(), 1, (2, 2), (3, 1)); x.set_(tt.ones(9), 1, [4]); x.resize_(9, 9)
x.as_strided((2, 2), (1, -1), 1); tt.empty_strided((2, 3), (-1, 2)); x.view(tt.int16); x.view([3, -1]); x.to(i)
x.to("cpu", tt.half, False, True); x.split([1, 2], 1); x.tensor_split([1, 5], 1); x.tensor_split(i)
x.roll((1, 2), (0, 1)); x.unfold(1, 2, 1); x.view(3, 2).unflatten(0, (-1, 1))
x.repeat_interleave(i, 0, output_size=1); tt.repeat_interleave(i); x.diag(1); x.diag_embed(1, 0, 2); x.movedim([0], [1])
x + i[:, None]; x.half() * i[:, None]; i // 2; x.add(x, alpha=2); x.div(2, rounding_mode="floor"); x.clamp(x, x)
x.addcmul(x, x, value=2); x.round(decimals=1); tt.where(m, x, 0); tt.where(m); x.lerp(x, x); x.masked_fill(m, x[0, 0])
x.sum((0, 1), True, dtype=tt.half); x.max(1); x.min(x); x.var(1, correction=0); x.norm(3, 1); x.norm("nuc")
m.sum(); m.any(1); m.cumsum(0); m.max(0); m.sort(); m.unique(); m.nonzero(as_tuple=True); m.float(); m == m; ~m; m & m
x.softmax(0); x.to(tt.cfloat).prod(1); x.sort(0, True); x.topk(2, 1); x.median(1); x.quantile(x[0] / 9, 1, True)
x.unique(True, True, True, 1); x.unique_consecutive(True, True, 0); i.bincount(x[:, 0], 4); x.histc(4, 0, 9)
tt.searchsorted(x, x, sorter=x.argsort()); tt.searchsorted(i.char(), 1); tt.bucketize(1, i); tt.isin(1, i.char())
tt.isin(tt.arange(40), tt.arange(99)); x.half().index_add(0, i, x.half(), alpha=2); x.index_put_((i, i), x[0, :2], True)
x.scatter_reduce(0, i[:, None], x, "mean", include_self=False); x.scatter(1, i[None], 2, reduce="add")
x.take_along_dim(i[None], 1); x.index_select(1, i); x @ x.T; x[None] @ x[0]; x.to(tt.cfloat) @ x.T.to(tt.cfloat)
tt.einsum("ij,kj->ik", [x, x]); tt.einsum(x, [0, 1], [1]); tt.tensordot(x, x, ([0], [0])); tt.diff(x, 2, 1, x, x)
tt.linalg.norm(x, 1, (0, 1)); tt.linalg.lstsq(x, x); tt.linalg.pinv(x, rtol=0.1); tt.fft.fft(x, 4, 0, "ortho")
F.pad(x, (1, -1, 0, 2), value=3); F.pad(x, (2, -1), "circular"); F.pad(x, (-1, 2), "replicate")
F.linear(x, x, x[:, 0]); F.normalize(x, 1, [0]); F.pad(x, (2, 1), "reflect")
F.embedding(i, x, 0, 1.0); F.layer_norm(x, [3], x[0], x[1]); F.one_hot(i, 3); tt.testing.assert_close([x], [x])
g = tt.Generator(); tt.rand(2, generator=g); g.__setstate__(g.get_state()); tt.normal(x, x); tt.normal(0, 1, (2,))
x.multinomial(4, True); x.bernoulli_(x / 9); tt.randint(-3, 3, (2,), dtype=tt.half); tt.arange(0.5, 2, 0.25)
tt.arange(1, 9, 2, dtype=tt.int8); tt.linspace(0, 1j, 3); tt.linspace(0, 9, 3, dtype=tt.int8); tt.tril_indices(3, 4, 1)
d = tt.TensorDeque(1, 4); d.extend(x); d.append(i); d.extend(x); d.popleft(2); d.__setstate__((x,)); tt.eye(2, 3)
tt.save(x, "x.npy"); tt.save({"x": x}, "x.npz"); tt.load("x.npy"); tt.load("x.npz", "cpu", mmap=True)
tt._rebuild_tensor(bytearray(24), "int32", (2, 3), (1, 2)); tt.no_grad().__call__(len); tt.device("cpu", 0)
tt._rebuild_meta_tensor("int32", (2, 3), (1, 2), 1, 28)
tt.set_grad_enabled(True).__init__(False); tt.set_grad_enabled(True).__call__(len); tt.UntypedStorage(8)[2:5]
tt.save([range(3), x], "x.pt"); tt.serialization.get_unsafe_globals_in_checkpoint("x.pt")
safe = tt.serialization.safe_globals([range]); safe.__init__([range]); safe.__enter__(); safe.__exit__(None, None, None)
p = x.repeat(2, 4, 2, 2); r = tt.tensor([[1.0, 0, 1, 3, 4], [0, -1, 1, 9, 2]]); torchvision.nms(r[:, 1:], x[:, 0], 0.5)
torchvision.roi_align(p, r, 1.0, 2, 3, -1, True); torchvision.roi_pool(p, r, 0.5, 2, 2)
torchvision.box_iou_rotated(r, r)
torchvision.ps_roi_align(p, r, 1.0, 2, 1, 2); torchvision.ps_roi_pool(p, r, 1.0, 2, 2)
torchvision.deform_conv2d(p, p[..., :1, :2], p / 4, p[:, :2], x[:, 0], 1, 1, 0, 1, 1, 2, 1, 1, True)
torchaudio._lfilter_core_loop(x[None], x[:, :2], tt.zeros(1, 2, 4))
torchaudio.forced_align(x[None], i[None, :1], i[:1] + 1, i[:1], 0)
torchaudio._overdrive_core_loop(x, x / 2, tt.zeros(2), tt.zeros(2), tt.zeros(2, 3))
"""
if importlib.util.find_spec("PIL"):
    MORE_EXAMPLES += """\
image.decode_png(image.encode_png(x[None].byte(), 1), 3)
image.decode_jpeg(image.encode_jpeg(x[None].byte(), 9), 0, True)
image.decode_image(file("PNG"), 1, True); image.decode_gif(file("GIF")); image.decode_webp(file("WEBP"), 4)
"""
else:
    LIBRARIES = {name: table for name, table in LIBRARIES.items() if name != "image"}
# The layers and the like are plain Python, which reaches a kernel only through the operations.
# What `export` and `jit` take is a file, and the tests in `graph/` spoil those.
ON_OPERATIONS = "nn.", "distributions.", "overrides.", "profiler.", "utils.data.", "export.", "jit."
GUESSES = "[]", "[x]", "[i]", "[2]", "[x.T]", "[x.shape]", "['']", "[tt.int8]"
ALWAYS_REFUSED = (
    "dtype", "layout", "memory_format", "Tensor.__delitem__", "UntypedStorage.__delitem__",
    "Tensor.backward", "Tensor.register_hook", "Tensor.retain_grad", "Tensor.cuda",
    "Tensor.share_memory_",
    "Tensor.__release_buffer__", "UntypedStorage.__release_buffer__",  # no memoryview is of the duplicate that gets it
)

Pair = namedtuple("Pair", "first second")


@dataclass
class Record:
    field: object


MUTABLE = (
    np.ndarray, bytearray, Pair, Record, tt.UntypedStorage, tt.TypedStorage, tt.TensorDeque, tt.Generator,
    tt.finfo, tt.iinfo,
)


def image_file(format):
    importlib.import_module("PIL.Image").new("RGB", (3, 2), "red").save(file := io.BytesIO(), format)
    return tt.tensor(list(file.getvalue()), dtype=tt.uint8)


def variables():
    x = tt.arange(1.0, 7).view(2, 3)
    return {
        "tt": tt, "np": np, "xp": xp, "F": tt.nn.functional, "pickle": pickle, "Pair": Pair, "Record": Record,
        "x": x, "i": tt.tensor([1, 0]), "m": x % 2 == 1, "file": image_file,
        **{name: SimpleNamespace(**table) for name, table in LIBRARIES.items()},
    }


def public_modules():
    names = (module.name for module in pkgutil.walk_packages(tt.__path__, "tinytensor."))
    return [tt, *(importlib.import_module(name) for name in names if "._" not in name and "compat" not in name)]


def getter(descriptor):
    return lambda self: descriptor.__get__(self)


def members_of(cls):
    """Methods and operators, and the accessors of properties. Those that Python's own classes lend are left out."""
    for base in cls.__mro__:
        for name in vars(base) if base.__module__.startswith("tinytensor") else ():
            member = getattr(cls, name, None)
            if name.startswith("_") and not name.endswith("_") or name in ("__new__", "__dict__", "__weakref__"):
                continue
            if name == "__torch_function__":  # it calls what it is given, and each call on a subclass goes through it
                continue
            if isinstance(member, GetSetDescriptorType | property):
                yield name, getter(member)
                if name in ("data", "imag", "real", "requires_grad"):
                    yield f"{name}.__set__", member.__set__
            elif callable(member):
                yield name, member


def walk():
    """By name. Something that has several names is listed under the first."""
    found = {tt._rebuild_tensor: "_rebuild_tensor", tt._rebuild_meta_tensor: "_rebuild_meta_tensor"}
    found |= {each: f"{library}.{name}" for library, table in LIBRARIES.items() for name, each in table.items()}
    for module in public_modules():
        prefix = f"{module.__name__}.".removeprefix("tinytensor.")
        for name in getattr(module, "__all__", ()):
            value = getattr(module, name)
            if callable(value) and (hasattr(value, "_declaration") or not prefix.startswith(ON_OPERATIONS)):
                found.setdefault(value, prefix + name)
                has_members = isinstance(value, type) and value is not tt.TypedStorage  # that is on operations too
                for member_name, member in members_of(value) if has_members else ():
                    found.setdefault(member, f"{prefix}{name}.{member_name}")
    return {name: function for function, name in found.items()}


CALLABLES = walk()


def duplicate(value):
    """A copy that a call may change, and that shares nothing with any other."""
    kind = type(value)
    if kind is tt.Tensor and value.layout is not tt.strided:
        return copy.deepcopy(value)
    if kind is tt.Tensor:
        storage = value.untyped_storage().clone()
        fresh = value.new_empty(0).set_(storage, value.storage_offset(), value.shape, value.stride())
        if attributes := value.__getstate__():
            vars(fresh).update(attributes)
        return fresh
    if kind in (list, tuple):
        return kind(map(duplicate, value))
    if kind is dict:
        return {key: duplicate(item) for key, item in value.items()}
    return copy.deepcopy(value) if kind in MUTABLE else value


@contextmanager
def settings_kept():
    dtype, threads, limit = tt.get_default_dtype(), tt.get_num_threads(), tt.memory_stats()["cache_limit"]
    try:
        yield
    finally:
        tt.set_default_dtype(dtype)
        tt.set_num_threads(threads)
        tt.set_cache_limit(limit)
        tt.set_printoptions(profile="default")


OPERATORS = {
    ast.Add: "add", ast.Mult: "mul", ast.FloorDiv: "floordiv", ast.MatMult: "matmul", ast.BitAnd: "and",
}


class Recorder(ast.NodeTransformer):
    """Runs code with each call, subscript, assignment to an attribute and some operators routed through `record`."""

    def __init__(self):
        self.calls = defaultdict(list)

    def run(self, source, names):
        tree = ast.fix_missing_locations(self.visit(ast.parse(source)))
        names.update(_record=self.record, _method=self.method, _assign=self.assign)
        exec(compile(tree, source, "exec"), names)

    def calls_of(self, function):
        """An alias or an in-place form has those of every form of its operation."""
        declaration = getattr(function, "_declaration", function)
        forms = [each for each in self.calls if getattr(each, "_declaration", each) is declaration]
        return [call for form in forms or [function] for call in self.calls[form]]

    def record(self, function, /, *args, **keywords):
        owner = getattr(function, "__self__", None)
        if isinstance(function, MethodType):
            function, args = function.__func__, (owner, *args)
        elif isinstance(function, BuiltinMethodType | MethodWrapperType) and type(owner).__module__ == "tinytensor":
            function, args = getattr(type(owner), function.__name__), (owner, *args)
        arguments = duplicate((list(args), keywords))
        result = function(*args, **keywords)
        self.calls[function].append(arguments)
        return result

    def method(self, name, owner, *args):
        result = self.record(getattr(owner, name), *args) if type(owner).__module__ == "tinytensor" else NotImplemented
        return getattr(importlib.import_module("operator"), name)(owner, *args) if result is NotImplemented else result

    def assign(self, name, owner, value):
        self.record(getattr(type(owner), name).__set__, owner, value)

    @staticmethod
    def calling(helper, name, *args):
        return ast.Call(ast.Name(helper, ast.Load()), [ast.Constant(name), *args], [])

    def visit_Call(self, node):
        self.generic_visit(node)
        return ast.Call(ast.Name("_record", ast.Load()), [node.func, *node.args], node.keywords)

    def visit_Slice(self, node):
        parts = [self.visit(part or ast.Constant(None)) for part in (node.lower, node.upper, node.step)]
        return ast.Call(ast.Name("slice", ast.Load()), parts, [])

    def visit_Subscript(self, node):
        self.generic_visit(node)
        is_read = isinstance(node.ctx, ast.Load)
        return self.calling("_method", "__getitem__", node.value, node.slice) if is_read else node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        name = OPERATORS.get(type(node.op))
        return self.calling("_method", f"__{name}__", node.left, node.right) if name else node

    def visit_Assign(self, node):
        target = self.generic_visit(node).targets[0]
        if isinstance(target, ast.Subscript):
            return ast.Expr(self.calling("_method", "__setitem__", target.value, target.slice, node.value))
        if isinstance(target, ast.Attribute):
            return ast.Expr(self.calling("_assign", target.attr, target.value, node.value))
        return node


def succeeds(function, arguments):
    args, keywords = duplicate(arguments)
    with settings_kept(), suppress(Exception):
        return function(*args, **keywords) is not NotImplemented
    return False


def instances():
    x, filled = variables()["x"], tt.TensorDeque()
    filled.extend(x)
    return [
        x, x.long(), x[0, 0].long(), x.cfloat(), x.untyped_storage(), x.shape, x.dtype, x.device, x.layout, filled,
        tt.Generator(), tt.preserve_format, tt.finfo(), tt.iinfo(tt.int8), tt.no_grad(), tt.inference_mode(),
        tt.enable_grad(), tt.set_grad_enabled(False), xp.__array_namespace_info__(),
        xp.finfo(tt.float32), xp.iinfo(tt.int8),
    ]


def guesses(name):
    owner = CALLABLES.get(name.rpartition(".")[0])
    leading = [[each] for each in instances() if isinstance(each, owner)] if isinstance(owner, type) else [[]]
    return [([*first, *eval(text, variables())], {}) for text in GUESSES for first in leading]


def outline(value):
    """What makes one call differ from another."""
    if isinstance(value, list | tuple):
        return tuple(map(outline, value))
    if isinstance(value, dict):
        return tuple((key, outline(item)) for key, item in value.items())
    return (value.dtype, value.ndim) if type(value) is tt.Tensor else value if type(value) is str else type(value)


def with_out(function, arguments):
    """The call with an `out` of the right shape, and with an empty one, if the callable has that argument."""
    args, keywords = duplicate(arguments)
    if "out" in keywords or "out" not in parameters(function):
        return []
    result = function(*args, **keywords)
    outs = []
    for blank in (tt.zeros_like, lambda tensor: tensor.new_empty(0)):
        with suppress(TypeError, AttributeError):
            outs.append(tuple(map(blank, result)) if isinstance(result, tuple) else blank(result))
    return [(arguments[0], arguments[1] | {"out": out}) for out in outs]


def parameters(function):
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):
        return {}


def collect(most):
    """For each name, a list of `(args, keywords)`. At most `most` of them come from docstrings."""
    documented, listed = Recorder(), Recorder()
    with settings_kept(), warnings.catch_warnings(action="ignore"):
        for function in CALLABLES.values():
            names = variables()
            for example in doctest.DocTestParser().get_examples(function.__doc__ or ""):
                if example.exc_msg is None and doctest.SKIP not in example.options:
                    documented.run(example.source, names)
        names = {}
        for statement in MORE_EXAMPLES.strip().replace("\n", "; ").split("; "):
            names |= variables()
            listed.run(statement, names)
        found = {}
        for name, function in CALLABLES.items():
            calls = [*distinct(function, documented.calls_of(function))[:most],
                     *distinct(function, listed.calls_of(function))[:12]]
            calls = calls or (guesses(name)[::3] if name in ALWAYS_REFUSED else distinct(function, guesses(name))[:3])
            calls += [call for valid in calls[:1] + calls[-1:] for call in with_out(function, valid)]
            found[name] = calls if name in ALWAYS_REFUSED else distinct(function, calls)
    return found


def distinct(function, calls):
    return [call for call in {outline(call): call for call in calls}.values() if succeeds(function, call)]
