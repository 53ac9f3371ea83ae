"""Uses each name that `compat` lists. `python compat_probes.py [torch]` prints what came of it, there or in PyTorch."""

import collections
import copy
import inspect
import json
import pickle
import sys
import tempfile
import threading
import typing
import warnings
import zipfile
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import tinytensor.nn
from tinytensor.compat import _names, _table, install

# Expressions in which `it` is the function or class. One that is not listed is called without arguments.
USES = {
    "is_bf16_supported": ["it()", "it(including_emulation=False)"],
    "manual_seed manual_seed_all": ["it(1), torch.initial_seed()", "it(seed=2)"],
    "memory_allocated memory_reserved max_memory_allocated max_memory_reserved synchronize": ["it()", "it(device=0)"],
    "set_device": ["it(device='cpu')"],
    "get_device_module": ["it().__name__", "it('cuda:1').__name__", "it(x.device).__name__", "it('meta')"],
    "enable_cudnn_sdp enable_flash_sdp enable_math_sdp enable_mem_efficient_sdp": ["it(False), kernels(), it(True)"],
    "sdp_kernel": ["inside(it(enable_math=False, enable_cudnn=False), kernels)"],
    "sdpa_kernel": ["inside(it(SDPBackend.MATH), kernels)", "it([SDPBackend.FLASH_ATTENTION])(kernels)()"],
    "SDPBackend": ["{name: member.value for name, member in it.__members__.items()}"],
    "flags": ["inside(it(deterministic=True), flags)", "inside(it(enabled=None), flags)"],
    "set_fastpath_enabled": ["it(False), torch.backends.mha.get_fastpath_enabled(), it(True)"],
    "torch.autocast torch.amp.autocast torch.amp.autocast_mode.autocast": [
        "inside(it('cuda'), casts)", "inside(it('cpu', torch.float16, False), casts)", "it('mps')(casts)()",
        "inside(it('cpu', dtype=torch.float32), casts)", "it('meta')", "it(x.device)", "it('nothing')",
    ],
    "torch.cpu.amp.autocast torch.cuda.amp.autocast": ["inside(it(False, torch.float16), casts)"],
    "torch.amp.custom_fwd": ["function(it(forward, device_type='cpu', cast_inputs=torch.int8)).apply(x)",
                             "function(it(device_type='cuda')(forward)).apply(x)"],
    "torch.amp.custom_bwd": ["it(double, device_type='cpu').__name__", "it(device_type='cpu')(double).__name__"],
    "torch.cuda.amp.custom_fwd": ["function(it(forward)).apply(x)", "function(it(cast_inputs=int)(forward)).apply(x)"],
    "torch.cuda.amp.custom_bwd script_method": ["bool(it(double))"],
    "get_autocast_dtype is_autocast_available is_autocast_enabled": [
        f"it({kind!r})" for kind in ("cpu", "cuda", "cuda:0", "hpu", "meta", "mps", "mtia", "xla", "xpu", "no")
    ],
    "is_batchedtensor is_functorch_wrapped_tensor is_legacy_batchedtensor is_fake _shape_as_tensor": ["it(x)"],
    "is_traceable_wrapper_subclass": [
        "it(x), it(1), it(nn.Parameter(x)), "
        "it(x.as_subclass(type('Wrapper', (torch.Tensor,), {'__tensor_flatten__': len, '__tensor_unflatten__': len})))",
    ],
    "no_grad enable_grad": ["inside(it(), modes)", "it(modes)()", "it()(modes)()", "torch.no_grad(it(modes))()"],
    "inference_mode": ["inside(it(), modes)", "it(modes)()", "it(mode=False)(modes)()", "it(it(False)(modes))()"],
    "set_grad_enabled": ["inside(it(False), modes)", "it(False)(modes)(), modes()", "it(1)"],
    "Function": ["function(forward).apply(x)", "function(forward).apply(x=x)", "it.apply(x)",
                 "function(lambda ctx, *args: torch.tensor(ctx.needs_input_grad)).apply(x, nn.Parameter(x), 1).data",
                 "function(lambda ctx, x: torch.tensor(modes())).apply(x)",
                 "function(lambda ctx, x: x).apply(x).unsqueeze_(0), x",
                 "function(lambda ctx, x: ctx.mark_dirty(x) or x).apply(x) is x",
                 "function(lambda x, by=3: x * by, lambda ctx, inputs, output: output.add_(inputs[1])).apply(x)"],
    "FunctionCtx": ["(c := it()).save_for_backward(x), c.save_for_forward(x), c.mark_non_differentiable(x), "
                    "c.set_materialize_grads(False), c.mark_dirty(x), vars(c)"],
    "Variable": ["it(x), it(x) is x, isinstance(x, it), it()", "it([1])"],
    "unpack_dual": ["it(x).primal, it(x).tangent"],
    "once_differentiable": ["it(forward)(None, x)"],
    "set_detect_anomaly": ["inside(it(True), torch.is_anomaly_enabled)"],
    "checkpoint": ["it(double, x)", "it(double, x=x, use_reentrant=False, preserve_rng_state=False)", "it(double, x=x)",
                   "it(lambda x: torch.tensor(modes()), x, use_reentrant=True)",
                   "it(modes, use_reentrant=False, context_fn=lambda: (torch.no_grad(), torch.no_grad()))"],
    "quantize_dynamic": [
        *(f"changed_by(it, {arguments})" for arguments in (
            "", "dtype=torch.float16", "dtype=torch.quint8", "{nn.Linear}", "{'inner'}", "{'inner.0', nn.GRU}",
            "{nn.Linear: Q.per_channel_dynamic_qconfig, 'head': None}", "{'inner': Q.float16_dynamic_qconfig}",
            "{nn.Embedding: Q.float_qparams_weight_only_qconfig, nn.GRU: Q.default_dynamic_qconfig}", "set()",
            "inplace=True", "{nn.Embedding}", "dtype=torch.int8", "{nn.Linear}, torch.int8",
        )),
        "it(nn.Linear(2, 2)).weight", "it(nn.Sequential(nn.Linear(2, 3)), dtype=torch.float16)(x[None] * 100)",
    ],
    "noop_context_fn": ["[inside(context, modes) for context in it()]"],
    "compile": ["it(double, backend='eager')(x)", "it(model=nn.ReLU(), backend='eager')(x)",
                "it(backend='eager')(nn.ReLU())(x)", "keys(it(nn.PReLU()))", "keys(it(nn.PReLU(), disable=True))",
                "keys(it(dynamic=True)(nn.PReLU()))", "it(double, mode='default', options={})"],
    "disable _disable_dynamo": ["it(fn=double)(x)", "it()(double)(x)", "it(double, False)(x)"],
    "OptimizedModule": ["isinstance(torch.compile(nn.ReLU()), it), isinstance(nn.ReLU(), it), it.__name__"],
    "allow_in_graph assume_constant_result _script_if_tracing script_if_tracing export unused": ["it(fn=double)(x)"],
    "mark_dynamic maybe_mark_dynamic mark_static": ["it(x, 0)"],
    "mark_static_address": ["it(x, guard=True)"],
    "is_compile_supported": ["it('cpu'), it('cuda'), it('mps')"],
    "guard_or_false guard_or_true statically_known_true": ["it(True), it(False)", "it(1)"],
    "wrap": ["it('double'), it(double)(x)"],
    "Attribute": ["it(1, int).value, it(value=1, type=int).type", "torch.jit.script(Shifted())(x)"],
    "annotate": ["it(the_type=list[int], the_value=[1])"],
    "ignore": ["it(double)(x)", "it(drop=True)(double)(x)", "it()(double)(x)", "it(1)"],
    "interface": ["it(obj=Interface) is Interface"],
    "script": ["it(double)(x)", "it(obj=nn.ReLU())(x)", "keys(it(nn.PReLU()))"],
    "trace": ["it(double, x)(x)", "it(nn.ReLU(), (x,))(x)", "keys(it(nn.PReLU(), [x]))", "it(nn.PReLU().forward, x)(x)",
              "it(double, example_kwarg_inputs={'x': x})(x)", "it(nn.Linear(3, 1), x)", "it(nn.ReLU().extra_repr, x)",
              "it(m := nn.Sequential(nn.Dropout(1.0)).eval(), x).train()(m.train() and x)",
              "it(nn.Dropout(1.0), x).eval()(x)", "it(m := nn.PReLU(), x)(m.weight.data.fill_(3) * x)",
              "(t := it(nn.PReLU(), x)).load_state_dict({'weight': x[:1]}), copy.deepcopy(t)(x), t.weight.data"],
    "trace_module": ["it(nn.PReLU(), {'forward': x})(x)", "it(nn.PReLU(), x)",
                     "it(nn.ReLU(), {'forward': {'input': x}}, example_inputs_is_kwarg=True)(x)"],
    "freeze optimize_for_inference": [
        "it(torch.jit.trace(nn.PReLU().eval(), x))(x)", "keys(it(torch.jit.script(nn.PReLU().eval())))", "it(double)",
        "it(torch.jit.script(nn.Dropout(1.0)))(x)",
    ],
    "vmap": ["it(double)(x)"],
    "TransformGetItemToIndex": ["inside(it(), lambda: torch.vmap(lambda i: x[i])(torch.tensor([1, 0])))"],
    "_overload _overload_method": ["it(func=declared) is declared"],
    "isinstance": [
        "[it(value, kind) for value in (1, None, x, [], [1], [1.5], (1, x), {'a': [1]}, {1: [1]}) for kind in (int, "
        "torch.Tensor, typing.List[int], list[float], typing.Optional[int], int | None, tuple[int, torch.Tensor], "
        "dict[str, list[int]], (int, list[int]), typing.Optional[list[int]])]", "it([1], list)", "it({}, typing.Dict)",
    ],
    "register_custom_op_symbolic": ["it('probes::exported', double, 11)"],
    "parse_args": ["it('v')(forward).__name__"],
    "DispatchKeySet": ["(it(Key.CPU) | it(Key.CUDA)).has(Key.CUDA), it(Key.CPU).has(Key.CUDA)"],
    "Library": ["(lib := it('probes', 'FRAGMENT')).define('twice(Tensor x) -> Tensor'), lib.impl('twice', double), "
                "hasattr(torch.ops.probes, 'twice'), hasattr(torch.ops.probes, 'thrice')", "it('probes', 'NONE')",
                "(op := custom('cuda')) and (lib := it('probes', 'IMPL')).impl(latest(), shift, 'CPU'), op(x)"],
    "custom_op": ["custom()(x)", "custom('cuda')(x)", "custom(['cuda', 'cpu'])(x=x)",
                  "custom() and getattr(torch.ops.probes, latest()).default(x)",
                  "(op := custom()).register_kernel('cpu')(shift) and op.register_kernel('cuda', double) and op(x)",
                  "(op := custom()).register_fake(shift) is shift, op.register_autograd(shift), op(x)",
                  "it('probes::filled', filled, mutates_args=())(x, 2)"],
    "define": ["it('probes::defined', '(Tensor x) -> Tensor'), hasattr(torch.ops.probes, 'defined')"],
    "impl": ["(op := custom('cuda')) and it(f'probes::{latest()}', 'cpu', shift), op(x)",
             "(op := custom('cuda')) and bool(it(LIBRARY, latest(), 'CPU')(shift)), op(x)"],
    "impl_abstract register_fake": ["(op := custom()) and it(f'probes::{latest()}')(shift) is shift, op(x)"],
    "register_autocast": ["(it(op := custom(), 'cuda', torch.float16), op(x))[1]"],
    "register_autograd register_vmap": ["it(op := custom(), shift), op(x)"],
    "register_kernel": ["it(op := custom('cuda'), 'cpu', shift) is shift, op(x)"],
    "load_library": ["it('/no/such/library.so')"],
    "has_torch_function": ["it([x, 1, nn.Parameter(x)]), it((x, Overriding()))"],
    "has_torch_function_unary has_torch_function_variadic is_tensor_like": ["it(x), it(1), it(Overriding())"],
    "get_dir": ["it() == str(FOLDER)"],
    "set_dir": ["it('~/weights'), torch.hub.get_dir(), it(FOLDER)"],
    "download_url_to_file": ["it(published('a'), FOLDER / 'copy', progress=False), torch.load(FOLDER / 'copy')",
                             "it(published('a'), FOLDER / 'bad', 'no hash', False)", "(FOLDER / 'bad').exists()"],
    "load_state_dict_from_url load_url": [
        "it(published('b'), progress=False), (Path(torch.hub.get_dir()) / 'checkpoints/b').exists()",
        "it(published('c', zipped=True), str(FOLDER / 'cache'), 'cpu', False, file_name='d')",
        "it(published('e-0000.pt'), check_hash=True, progress=False)",
    ],
    "urlparse": ["it('file:///a/b').path"],
    "MappingKey": ["str(it('a')), it('a').get({'a': 1}), it(1) == it(1)"],
    "NodeDef": ["it._fields"],
    "TreeSpec": ["it(list, None, [it(None, None, [])]).unflatten([1])",
                 "(s := trees.tree_structure(TREE)).num_leaves, s.num_nodes, s.num_children, s.type, s.context, "
                 "s.is_leaf(), s.child(0) == s.children()[0], s == s.child(0)"],
    "_dict_flatten": ["it(d={'b': 1, 'a': 2})"],
    "_dict_unflatten": ["it([1, 2], 'ba')", "it([1], 'ba')"],
    "register_pytree_node _register_pytree_node": [
        "it(kind := type('Kind', (list,), {}), lambda node: (node[::-1], 0), lambda items, _: items), "
        "trees.tree_leaves(kind([1, 2])), kind in trees.SUPPORTED_NODES",
        "it(kind := type('Kind', (), {}), len, len), it(kind, len, len)",
    ],
    "tree_flatten": ["it(TREE)[0]", "it(TREE, lambda node: isinstance(node, tuple))[0]"],
    "tree_leaves": ["it(TREE), it(None), it(x.max(0))"],
    "tree_structure": ["it(TREE) == it(copy.deepcopy(TREE)), it([1]) == it((1,)), len({it({1: 2}), it({1: 3})})"],
    "tree_unflatten": ["it(*trees.tree_flatten(TREE))", "it([1, 2], trees.tree_structure([1]))", "it([], None)"],
    "tree_map": ["it(str, TREE)", "it(max, {'a': 1, 'b': 9}, collections.OrderedDict(b=2, a=3))",
                 "it(max, {'a': 1}, {'b': 1})", "it(max, [1], (1,))", "it(max, [1], [1, 2])",
                 "it(max, [[1], 2], [1, [2]])", "it(lambda *both: both, [1, 2], [[3], 4])",
                 "it(double, x.max(0)).values", "it(double, x.shape)"],
    "tree_map_only": ["it(int, str, TREE), it(int | None, str, TREE), it(lambda leaf: leaf == 2, str, TREE)"],
    "_assert": ["it(1, 'no')", "it(0, 'no')"],
    "_sample_dirichlet": ["torch.manual_seed(0) and (it(x + 1) * 1000).long()"],
    "_assert_async": ["it(x[1])", "it(x[0] * 0, 'no')", "it(x)"],
    "_check": ["it(True)", "it(False)", "it(False, lambda: 1)", "it(1)"],
    "_check_with": ["it(KeyError, True, None)", "it(KeyError, False, None)"],
    "_check_tensor_all": ["it(x < 9)", "it(x < 0)", "it(x)"],
    "_check_tensor_all_with": ["it(KeyError, x < 9)", "it(KeyError, x < 0)"],
    "embedding": ["it(torch.eye(2), torch.tensor([0]), 0, sparse=False)"],
    "sym_float sym_int": ["it(1.5), it(2)"],
    "sym_max sym_min": ["it(1, 2), it(1.0, 2), it(1, 2.0)"],
    "to_dlpack": ["torch.from_dlpack(it(x))"],
    "from_dlpack": ["it(x)"],
    "typename": ["[it(each) for each in (x, 1, int, len, double, Overriding(), x.shape, x.device)]"],
    " ".join(name for name in _names.NAMES if name.endswith("Storage")): [
        "[(s := it([1, 0])).tolist(), s.dtype, len(it(3)), isinstance(s, it), isinstance(x.storage(), it)]",
    ],
    "_weight_norm": ["it(torch.eye(2) * 4, x[:, None], 0)"],
    "norm_except_dim": ["it(torch.eye(2) * 4, 2, 1)"],
    "Generator": ["it is torch.Generator"],
    "device _device": ["it is torch.device"],
    "dtype _dtype": ["it is torch.dtype"],
    "Tensor TensorBase": ["isinstance(x, it)"],
    "_ntuple": ["it(2)(1), it(2, 'pair')([1, 2, 3])"],
    "_single _pair _triple _quadruple": ["it(1), it([1, 2])"],
    "_reverse_repeat_tuple": ["it((1, 2), 2)"],
    "consume_prefix_in_state_dict_if_present": [
        "it(state := nn.ModuleDict({'a': nn.PReLU(), 'b': nn.PReLU()}).state_dict(), 'a.'), "
        "[*state], [*state._metadata]"
    ],
    "_log_api_usage_once": ["it('event')"],
    "record_function": ["inside(it('label'), modes), it('label')(double)(x)"],
    "set_sharing_strategy": ["it('file_system'), torch.multiprocessing.get_sharing_strategy()", "it('other')"],
    "fork_rng": ["forked(it()), forked(it([], False)), forked(it(device_type='meta'))"],
    "AcceleratorError OutOfMemoryError CudaError DistError TraceError Error TracerWarning OnnxExporterError "
    "SourceChangeWarning": ["it.__name__, it.__bases__"],
    "TorchVersion": [
        "[(a < b, a <= b, a == b, a != b, a >= b, a > b) for a in map(it, VERSIONS) for b in VERSIONS]",
        "it('2.1.0') == (2, 1), it('2.10') > [2, 9], it('2') == 2, {it('2'): 1}['2']", "it('2') < 2",
        "type(pickle.loads(pickle.dumps(it('2')))) is it",
    ],
    "show": ["'USE_CUDA=0' in it()"],
    "set_rng_state_all": ["it([])", "it(torch.cuda.get_rng_state_all())"],
    "_require_initialized": ["callable(it(double))", "fails(it(double), x)"],
    "_is_any_autocast_enabled": [f"inside(torch.autocast({kind!r}), it)" for kind in ("cuda", "mps", "xpu", "xla")],
    "GradScaler": [f"(s := it({given})).is_enabled(), s.get_scale(), s.scale(x), s.state_dict(), "
                   "s.load_state_dict({})" for given in ("", "enabled=False")],
    "_jit_set_profiling_executor _jit_set_profiling_mode _jit_set_texpr_fuser_enabled _jit_override_can_fuse_on_cpu "
    "_jit_override_can_fuse_on_gpu": ["it(False), it(False), it(True)"],
    "_is_torch_function_mode_enabled _len_torch_function_stack": [
        "inside(torch.overrides.BaseTorchFunctionMode(), it)", "inside(torch.device('meta'), it)",
    ],
    "optimized_execution": ["inside(it(False), modes)"],
    "torch._decomp.register_decomposition": ["it([])(double)(x)"],
    "torch._inductor.decomposition.register_decomposition": ["it([])(double)(x)"],
    "infer_schema": ["it(annotated, mutates_args={'b'}, op_name='name')", "it(annotated, mutates_args='unknown')",
                     "it(filled, mutates_args=())", "it(double, mutates_args=())", "it(declared, mutates_args=())"],
    "functional_datapipe": ["it('probed')(type('Pipe', (torch.utils.data.IterDataPipe,), {})).__name__"],
    "SequenceKey": ["str(it(1)), it(1).get('ab'), it(1) == it(1)"],
    "LeafSpec": ["it().is_leaf(), it() == trees.tree_structure(1), trees.TreeSpec(list, None, [it()]).unflatten([1])"],
    "_get_node_type": ["it([]), it(1), it(Pair(1, 2)).__name__"],
    "tree_is_leaf": ["it(1), it([]), it(TREE, bool)"],
    "register_constant": ["it(range), trees.tree_leaves([1, range(2)]), trees.tree_map(str, [1, range(2)])"],
    "sym_not": ["it(True), it(False)"],
    "sym_ite": ["it(True, 1, 2), it(False, 1, 2)"],
    "_element_size": ["[it(each) for each in (torch.bool, torch.int16, torch.bfloat16, torch.complex64)]"],
    "_standard_normal": ["it((2, 9), torch.float64, 'cpu')"],
    "_parse_to": [f"it({given})" for given in (
        "", "'cuda:1'", "torch.half", "float", "x, True", "'meta', torch.half, True", "torch.half, True", "tensor=x",
        "dtype=torch.half, device='cpu'", "'cpu', non_blocking=True", "memory_format=torch.channels_last", "None",
        "x, True, True", "'cpu', copy=True", "'cpu', device='cpu'", "other=1", "'nowhere'",
    )],
    "_convert_indices_from_coo_to_csr": ["it(torch.tensor([1, 1, 3]), 5)", "it(x[:0].long(), 2, out_int32=True)"],
    "_segment_reduce": ["it(x, 'max', offsets=torch.tensor([0, 2]))"],
    "_none_or_dtype": ["it(x), it(None)"],
    "_canonical_mask": [f"it({mask}, 'mask', None, '', torch.half)" for mask in ("None", "x", "x > 0", "x.long()")],
    "_DecoratorContextManager": ["type('Own', (it,), {'__enter__': lambda _: x.add_(1), '__exit__': lambda *_: None})()"
                                 "(double)(x)"],
    "functional_call": [
        *(f"called_with(it, {given})" for given in (
            "{'0.weight': x}", "{'0.weight': x}, tie_weights=False", "[{'0.weight': x}, {'2.running_mean': x}]",
            "{'0.weight': x}, strict=True", "{'0.weight': x, '1.weight': -x}", "[{'0.weight': x}] * 2", "{'extra': x}",
            "{'9.weight': x}", "{'0.weight': x.repeat(3)}",
        )), "it(nn.ReLU(), {}, kwargs={'input': x})",
    ],
    "WeakIdKeyDictionary": ["(d := it({x: 1})).update({x + 0: 2}), len(d), d[x], [*d], x + 0 in d, d.pop(x), [*d]"],
    "torch.hub.load": [
        "it(repository('local'), 'make', 2, source='local', by=3)", "it(repository('local'), 'other', source='local')",
        "repository('owner_name_v1') and it('owner/name:v1', 'make', 2, trust_repo=True, verbose=False)",
        "it(repository('needy', 'no_such_package'), 'make', 2, source='local')", "it('.', 'make', source='other')",
    ],
    " ".join(f"_foreach_{name}{end}" for name in ("add", "sub") for end in ("", "_")): [
        "it([x, x * 2], 2), x", "it([x], [x * 3], alpha=2), x", "it((x,), [2.0]), x", "it([x], [x, x])", "it([], 1)",
    ],
    " ".join(f"_foreach_{name}{end}" for name in "mul div pow clamp_min clamp_max".split() for end in ("", "_")): [
        "it([x, x * 2], 2), x", "it([x], [x.round()]), x", "it([x], [2]), x",
    ],
    "_foreach_lerp _foreach_lerp_": ["it([x], [x * 3], 0.25), x", "it([x], [x * 3], [x / 4]), x"],
    "_foreach_copy_": ["it([x], [x.double() * 3]), x"],
    " ".join(name[6:] for name in _names.NAMES if name.startswith("torch._foreach")): ["it([x, x / 2]), x"],
    "addmv_": ["it(x, torch.eye(2), x + 1)"],
    "as_strided_": ["it(x, (1,), (1,))"],
    "clamp_ clamp_max_ clamp_min_ clip_ xlogy_": ["it(x, 1), x"],
    "gcd_ lcm_ ldexp_": ["it(n := torch.tensor([4, 6]) * (1.0 if it is torch.ldexp_ else 1), torch.tensor([6, 3])), n"],
    " ".join(_names.IN_PLACE): ["it(x) is x, x"],
    "constant": ["it(x, 3)"],
    "dirac": ["it(torch.empty(2, 2, 3))"],
    "sparse": ["(it(torch.empty(4, 2), 0.5) == 0).sum(0)"],
    " ".join(_names.INITIALISERS): ["it(torch.empty(2, 2))"],
}
# What to compare of a value that does not print alike
VALUES = {"torch.backends.cuda.matmul": "it.allow_tf32", "torch.utils._pytree.SUPPORTED_NODES": "it[dict].type"}
VALUES |= {name: "type(it).__name__" for name in _names.NAMES if name.endswith("_qconfig")}  # the uses try each
VERSIONS = ["2.13.0+cpu", "2.13", "2.13.0rc1", "v2.14", "2.9.1", "2.13.0.dev3", "2.13a0+git1", "2.13.0.post1", "2.13-1",
            "2.13.0b2.dev1", "2.13.0.post1.dev0", "1!0.1", "2.13+1", "2.13+cpu.2", " 2.13.0-RC.1 ", "nightly", ""]
Pair = collections.namedtuple("Pair", "left right")
TREE = {"b": [1, (2, None)], "a": Pair(3, collections.deque([4], 2)), "c": collections.defaultdict(list, d=5.5),
        "e": collections.OrderedDict(f={6})}


def changed_by(quantize, *arguments, **keywords):
    """Whether the model is the same one, its mode, and which layers now give other results, though near ones."""
    class Own(nn.Linear):
        pass

    model = nn.ModuleDict({
        "table": nn.Embedding(32, 32), "head": nn.Linear(32, 32), "gru": nn.GRU(32, 32), "own": Own(32, 32),
        "inner": nn.Sequential(nn.Linear(32, 32)), "cell": nn.LSTMCell(32, 32), "left": nn.Linear(32, 32),
    })
    model.head.weight, model.left.qconfig = model.table.weight, None
    inputs = dict.fromkeys(model, torch.randn(8, 32)) | {"table": torch.arange(8), "gru": torch.randn(2, 8, 32)}
    before = {name: layer(inputs[name])[0].detach() for name, layer in model.items()}
    result = quantize(model, *arguments, **keywords)
    errors = {name: (result[name](inputs[name])[0] - old).norm() / old.norm() for name, old in before.items()}
    assert max(errors.values()) < 0.05
    return result is model, model.training, result.training, [name for name in errors if errors[name] > 1e-5]


def called_with(call, tensors, **options):
    """The result, and whether the model is as it was, even after an error."""
    model = nn.Sequential(nn.PReLU(2), nn.PReLU(2), nn.BatchNorm1d(2)).eval()
    model[1].weight = model[0].weight
    before = [*map(id, model.state_dict(keep_vars=True).values())]
    result = attempt(lambda: call(model, tensors, -torch.ones(1, 2), **options))
    return result, before == [*map(id, model.state_dict(keep_vars=True).values())], hasattr(model, "extra")


def repository(name, needs="json"):
    (FOLDER / name).mkdir(exist_ok=True)
    (FOLDER / name / "beside.py").write_text("def make(n, by=1): return n * by")
    (FOLDER / name / "hubconf.py").write_text(f"dependencies = [{needs!r}]; from beside import make")
    return str(FOLDER / name)


def fails(function, *arguments):
    return attempt(lambda: function(*arguments)).startswith("raises")


def double(x):
    return 2 * x


def shift(x):
    return x + 1


def forward(ctx, x):
    return 2 * x


def declared(x: int) -> int:
    pass


class Interface:
    def run(self, x: int) -> int:
        pass


class Overriding:
    @classmethod
    def __torch_function__(cls, func, types, args=(), kwargs=None):
        return NotImplemented


def inside(context, look):
    with context:
        seen = look()
    return seen, look()


def modes():
    return torch.is_grad_enabled(), torch.is_inference_mode_enabled()


def kernels():
    cuda = torch.backends.cuda
    return cuda.flash_sdp_enabled(), cuda.math_sdp_enabled(), cuda.mem_efficient_sdp_enabled(), cuda.cudnn_sdp_enabled()


def flags():
    return [(each.enabled, each.deterministic) for each in (torch.backends.cudnn, torch.backends.mkldnn)]


def casts():
    return [(torch.is_autocast_enabled(kind), torch.get_autocast_dtype(kind)) for kind in ("cpu", "cuda", "mps")]


def forked(context):
    with context:
        first = torch.rand(1)
    return torch.equal(first, torch.rand(1))


def keys(module):
    return list(module.state_dict())


def function(forward, setup_context=None):
    members = {"forward": staticmethod(forward)}
    if setup_context:
        members["setup_context"] = staticmethod(setup_context)
    return type("Custom", (torch.autograd.Function,), members)


def custom(device_types=None):
    """A new operator that doubles."""
    OPERATORS.append(torch.library.custom_op(f"probes::op{len(OPERATORS) + 1}", double, mutates_args=(),
                                             device_types=device_types, schema="(Tensor x) -> Tensor"))
    return OPERATORS[-1]


def latest():
    return f"op{len(OPERATORS)}"


def published(name, zipped=False):
    torch.save({"w": torch.ones(1)}, FOLDER / name)
    if zipped:
        with zipfile.ZipFile(FOLDER / f"{name}.zip", "w") as archive:
            archive.write(FOLDER / name, "member.pt")
    return (FOLDER / (f"{name}.zip" if zipped else name)).as_uri()


# Programs, for what takes more than an expression


def program_compiled_module():
    inner = nn.Sequential(nn.Linear(2, 1), nn.Dropout())
    inner.label = "old"
    outer = torch.compile(inner, backend="eager")
    yield outer.load_state_dict({"_orig_mod.0.bias": torch.ones(1), "0.weight": torch.ones(1, 2)}, strict=False)
    yield inner[0].bias.data, outer._orig_mod is inner, len(outer), [name for name, _ in outer.named_modules()]
    outer.label = "new"
    yield inner.label, outer.label, "label" in dir(outer), hasattr(outer, "other")
    del outer.label
    yield hasattr(inner, "label"), outer.eval() is outer, inner.training, inner.train() and outer.training
    inner.eval().register_forward_hook(lambda module, args, output: output + 1)
    yield outer.double()(torch.zeros(2, dtype=torch.float64)).data
    twin = copy.deepcopy(outer)
    yield keys(twin), twin._orig_mod is inner, keys(pickle.loads(pickle.dumps(torch.compile(nn.PReLU()))))
    yield keys(torch.compiler.disable(nn.PReLU())), keys(nn.Sequential(torch.compile(nn.PReLU())))


def program_modes_of_generators():
    @torch.no_grad()
    def steps():
        try:
            yield (yield modes())
        except KeyError:
            yield "caught", modes()
        finally:
            seen.append(modes())
        return "end"

    seen, running = [], steps()
    yield next(running), modes(), running.send(1), running.throw(KeyError()), running.close(), seen
    running = steps()
    yield next(running), next(running), next(running, "ended"), steps.__name__, inspect.isgeneratorfunction(steps)


def program_modes_of_threads():
    seen = []
    with torch.inference_mode():
        thread = threading.Thread(target=lambda: seen.append(modes()))
        thread.start()
        thread.join()
        yield seen, modes(), inside(torch.enable_grad(), modes)
    torch.set_grad_enabled(False)
    yield modes()
    torch.set_grad_enabled(True)


def program_settings_read_back():
    matmul = torch.backends.cuda.matmul
    yield (matmul.allow_tf32, matmul.fp32_precision, matmul.allow_fp16_accumulation,
           matmul.allow_fp16_reduced_precision_reduction, matmul.allow_bf16_reduced_precision_reduction)
    for allowed in True, False:
        matmul.allow_tf32 = torch.backends.cudnn.benchmark = torch._dynamo.config.suppress_errors = allowed
        yield matmul.allow_tf32, torch.get_float32_matmul_precision(), torch.backends.cudnn.benchmark
        yield torch._dynamo.config.suppress_errors


def program_property_under_unused():
    class Model(nn.Module):
        @torch.jit.unused
        @property
        def is_causal(self):
            return False

    yield Model().is_causal


def program_patched_collate():
    collate = import_module("torch.utils.data._utils.collate")
    with mock.patch.object(collate, "default_collate", sum):
        yield list(torch.utils.data.DataLoader(range(4), 2)), torch.utils.data._utils.collate is collate


def program_modules_list_their_names():
    for file in _table.LAYER_FILES:
        module = import_module(f"torch.nn.modules.{file}")
        yield file, sorted(set(module.__all__) & set(tinytensor.nn.__all__))
    yield vars(nn)["Softsign"] is nn.Softsign, vars(torch)["int16"], "Adamax" in torch.optim.__dict__
    yield nn.Mish in vars(nn.modules.activation).values(), nn.Dropout in vars(nn.modules.activation).values()
    yield torch.meshgrid.__kwdefaults__, find_spec("functorch") is not None


def program_helpers_of_collating_and_distributions():
    yield import_module("torch.utils.data._utils.collate").np_str_obj_array_pattern

    class Own(torch.distributions.Normal):
        @torch.distributions.constraints.dependent_property(is_discrete=False, event_dim=0)
        def support(self):
            return torch.distributions.constraints.greater_than(self.loc)

    yield Own.support.event_dim, Own(1.0, 1.0).support.check(torch.arange(3))


def program_names_that_pytorch_lacks():
    yield hasattr(torch, "add_"), hasattr(torch.backends, "npu"), hasattr(torch.ops.nothing, "kernel")
    yield hasattr(torch.cpu, "empty_cache"), hasattr(torch.cpu, "manual_seed")


def find(name):
    """As an attribute, if it is one once its module has been imported."""
    parent, _, last = name.rpartition(".")
    try:
        owner = import_module(parent)
    except ModuleNotFoundError:
        owner = find(parent)
    return getattr(owner, last)


def exists(name):
    parent, _, last = name.rpartition(".")
    return not parent or hasattr(import_module(parent), last) or find_spec(name) is not None


def shown(value):
    if isinstance(value, torch.Tensor):
        return f"{value.dtype} {[*value.shape]} {[f'{item:.4f}' for item in value.flatten().tolist()]}"
    if type(value) in (tuple, list):
        return repr(type(value)(map(shown, value)))
    return repr(value).replace("tinytensor", "torch")


def attempt(compute):
    try:
        return shown(compute())
    except Exception as error:
        return f"raises {type(error).__name__}"


def signature(callable_):
    try:
        parameters = inspect.signature(callable_).parameters.values()
    except ValueError:
        return None
    return [[each.name, each.kind.name, getattr(each.default, "__name__", repr(each.default))] for each in parameters]


def uses_of(name):
    for key in name, name.rpartition(".")[2]:
        for names, uses in USES.items():
            if key in names.split():
                return uses
    return ["it()"]


def probe(name):
    it = find(name)
    if typing.get_origin(it) or it in (typing.Any, typing.Final, typing.Optional):
        return {"kind": "annotation", "answers": sorted(map(shown, typing.get_args(it))) or shown(it)}
    if not callable(it):
        return {"kind": "value", "answers": shown(eval(VALUES.get(name, "it"), {"it": it}))}
    answers = {}
    for use in uses_of(name):
        torch.manual_seed(0)
        answers[use] = attempt(lambda use=use: eval(use, globals() | {"it": it, "x": torch.tensor([-0.5, 1.5])}))
    return {"kind": "class" if isinstance(it, type) else "function", "signature": signature(it), "answers": answers}


def listed_names():
    """Those that only have to exist: modules and stand-ins."""
    files = [f"{package}.{file}" for package, (_, files) in _table.FILES.items() for file in files]
    absent = [f"{module}.{name}" for module, names in _table.ABSENT.items() for name in names]
    files = [name for name in files if "tensorboard" not in name]  # PyTorch's import needs it: see tests/published
    return sorted({*_table.SOURCES, *_table.SAME, *_table.ABSENT_MODULES, *files, *absent})


PROGRAMS = {name: program for name, program in list(globals().items()) if name.startswith("program_")}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1:] != ["torch"]:
        install()
    import torch
    import torch.nn.attention
    from torch import nn
    from torch.utils import _pytree as trees  # noqa: F401 (the uses name it)

    class Shifted(nn.Module):
        def __init__(self):
            super().__init__()
            self.by = torch.jit.Attribute(1, int)

        def forward(self, x):
            return x + self.by

    def filled(x: torch.Tensor, value: float) -> torch.Tensor:
        return torch.full(x.shape, value)

    def annotated(
        a: torch.Tensor, b: torch.Tensor | None, c: list[int], d: float = 1.0, e: str = "e",
        f: torch.dtype = torch.int8, *, g: bool | None = None, h: int | float | bool = 1,
        i: typing.Sequence[torch.Tensor] = None,
    ) -> tuple[torch.Tensor, list[torch.Tensor]]:
        pass

    Q = torch.ao.quantization
    Key, SDPBackend = torch._C.DispatchKey, torch.nn.attention.SDPBackend
    LIBRARY, OPERATORS = torch.library.Library("probes", "FRAGMENT"), []
    with tempfile.TemporaryDirectory() as folder:
        FOLDER = Path(folder)
        torch.hub.set_dir(folder)
        found = {name: probe(name) for name in _names.NAMES}
        found |= {name: [shown(step) for step in program()] for name, program in PROGRAMS.items()}
        found |= {"missing": [name for name in listed_names() if not exists(name)]}
    print(json.dumps(found))
