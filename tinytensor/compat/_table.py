"""What each name under `torch` is. Braces in a name stand for each of their alternatives."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any, Final, get_origin

import tinytensor as tt
from tinytensor._kernels.simd.cpu import instruction_set
from tinytensor.compat import _running as running


def names(text: str) -> list[str]:
    found = []
    for word in re.findall(r"(?:[\w.*]|{[^}]*})+", text):
        before, choices, after = re.fullmatch(r"([^{]*)(?:{([^}]*)}(.*))?", word).groups()  # type: ignore[union-attr]
        spelled = [before + each + after for each in (choices or "").split()]
        found += names(" ".join(spelled)) if spelled else [f"torch.{word}"]
    return found


def answer(value: object) -> Callable[..., Any]:
    return lambda *args, **keywords: value


def as_written(*args: Any, **keywords: Any) -> Any:
    """A decorator, with arguments or without, that leaves its function or module as it is."""
    return args[0] if args and callable(args[0]) else lambda decorated: decorated


def _custom_op(name: str, fn: Any = None, /, **settings: Any) -> Any:
    if fn is None:
        return partial(_custom_op, name)
    operation = NAMES.setdefault(f"torch.ops.{name.replace('::', '.')}", running.CustomOp(fn))
    operation.function = fn  # it may be defined again
    return operation


def _is_instance(value: object, kind: Any) -> bool:
    return isinstance(value, get_origin(kind) or kind)


def _load_library(path: str) -> None:
    raise OSError(f"{path} is built for PyTorch's own library, and here torch is tinytensor")


def _each(text: str, value: object) -> dict[str, Any]:
    return dict.fromkeys(names(text), value)


def _ours(*sources: str) -> list[str]:
    return [f"tinytensor.{source}".rstrip(".") for source in sources]


_LAYERS = _ours("nn", *(f"nn._layers.{name}" for name in "configured state convolution norms pooling activations "
                        "attention linear losses shaping".split()))
_DISTRIBUTIONS = _ours("distributions", "distributions._base")

# The modules whose names are ours. One that ends in a star stands for its FILES.
SOURCES: dict[str, list[str]] = {
    **{name: _ours(name[6:]) for name in names("""
        {fft linalg special testing return_types signal signal.windows utils utils.data nn nn.functional nn.init
        nn.utils nn.utils.rnn nn.utils.parametrize nn.utils.parametrizations}
    """)},
    "torch": _ours("", "compat._aliases"),
    **_each("functional random serialization storage _tensor _VF", _ours("", "compat._aliases")),
    **_each("nn.parameter nn.modules nn.modules.*", _LAYERS),
    **_each("nn.utils.* nn.utils.{weight_norm spectral_norm}", _ours("nn.utils", "nn.utils._hooked_norms")),
    **_each("utils.data.* utils.data._utils.*", _ours("utils.data")),
    **_each("distributions distributions.*", _DISTRIBUTIONS),
    "torch.distributions.constraints": _ours("distributions._constraints"),
    "torch.multiprocessing": ["multiprocessing"],
    **_each("hub utils.model_zoo", _ours("compat._hub")),
    "torch.utils.hooks": _ours("nn._layers.hooks"),
    "torch.utils._pytree": _ours("compat._pytree"),
    "torch.nn.modules.utils": _ours("compat._aliases"),
}
FILES = {
    "torch.nn.modules": "activation adaptive batchnorm channelshuffle container conv distance dropout flatten fold "
                        "instancenorm linear loss module normalization padding pixelshuffle pooling rnn sparse "
                        "transformer upsampling",
    "torch.nn.utils": "convert_parameters fusion init",
    "torch.utils.data": "dataloader dataset distributed sampler _utils",
    "torch.utils.data._utils": "collate worker",
    "torch.distributions": "bernoulli beta binomial categorical cauchy chi2 dirichlet distribution exponential gamma "
                           "geometric gumbel independent kl laplace log_normal mixture_same_family multinomial "
                           "multivariate_normal negative_binomial normal one_hot_categorical poisson studentT "
                           "transformed_distribution transforms uniform utils",
}
ALSO_FUNCTIONS = names("nn.utils.{weight_norm spectral_norm}")

# These, and everything under them, can be named, subclassed and used as decorators. A question about one gets False.
ABSENT_MODULES = set(names("""
    {_C _custom_ops _decomp _dynamo _export _functorch _higher_order_ops _inductor _jit_internal _library _logging _ops
    _prims _prims_common _refs _subclasses _tensor_str _utils _utils_internal accelerator amp ao autograd backends
    classes compiler cpu cuda distributed distributions export func futures fx hub jit library masked mps mtia
    nested onnx ops optim overrides package profiler quantization quasirandom sparse xpu}
    nn.{attention intrinsic parallel qat quantizable quantized} nn.modules.lazy nn._reduction
    nn.utils.{clip_grad prune stateless}
    utils.{_pytree _python_dispatch _sympy _triton benchmark checkpoint collect_env cpp_extension flop_counter
    mobile_optimizer model_zoo tensorboard} utils.data.{datapipes graph graph_settings}
"""))
ABSENT = ABSENT_MODULES | set(names("""
    {chalf complex32 float4_e2m1fn_x2 float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz float8_e8m0fnu qint8
    qint32 quint8 quint4x2 quint2x4} {int uint}{1 2 3 4 5 6 7} sparse_{coo csr csc bsr bsc} sparse_{coo csr}_tensor
    {jagged qscheme per_tensor_affine per_tensor_symmetric per_channel_affine per_channel_symmetric quantize_per_tensor}
    {AcceleratorError DispatchKey Event GradScaler Graph Node OutOfMemoryError ScriptFunction ScriptModule ScriptObject
    Storage Stream SymBool SymFloat SymInt Tag TensorType TypedStorage Value cond vmap while_loop}
    {svd pca}_lowrank {cholesky geqrf lobpcg lu lu_solve ormqr qr triangular_solve} storage.TypedStorage
    {Bool Byte Char Short Int Long Half BFloat16 Float Double}Storage
    nn.{DataParallel CTCLoss MultiMarginLoss MultiLabelMarginLoss LazyLinear UninitializedBuffer UninitializedParameter}
    nn.{MaxUnpool FractionalMaxPool LazyConv LazyConvTranspose LazyBatchNorm LazyInstanceNorm}{1 2 3}d
    nn.parameter.{UninitializedBuffer UninitializedParameter UninitializedTensorMixin is_lazy}
    nn.utils.{clip_grad_norm_ clip_grad_value_} utils.data.{IterDataPipe MapDataPipe} nn.functional.ctc_loss
    utils.data.dataloader._{Base MultiProcessing SingleProcess}DataLoaderIter
    nn.modules.module.register_module_{forward forward_pre parameter_registration buffer_registration}_hook
"""))

NAMES: dict[str, Any] = {
    **_each("__version__ version.__version__", running.Version("2.13.0+cpu")),
    "torch.torch_version.TorchVersion": running.Version,
    # Questions
    **_each("version.{cuda hip xpu git_version}", None),
    **_each("{cuda mps xpu accelerator}.device_count cuda.{memory max_memory}_{allocated reserved}", answer(0)),
    **_each("accelerator.current_accelerator _C._get_tracing_state backends.cudnn.version", answer(None)),
    **_each("{cpu amp}.is_available amp.is_autocast_available", answer(True)),
    **_each("backends.cudnn.{enabled benchmark deterministic allow_tf32} backends.cuda.matmul.allow_tf32", False),
    **_each("backends.mkldnn.enabled", False),
    **_each("is_{autocast_cpu anomaly deterministic_algorithms_warn_only}_enabled", answer(False)),
    **_each("nn.functional.has_torch_function", answer(False)),
    **_each("serialization.get_safe_globals cuda.get_rng_state_all", lambda: []),
    **_each("get_autocast_dtype get_autocast_cpu_dtype", answer(tt.bfloat16)),
    "torch.get_autocast_gpu_dtype": answer(tt.float16),
    "torch.backends.cpu.get_cpu_capability": answer(instruction_set.upper().replace("BASELINE", "DEFAULT")),
    "torch._C._get_accelerator": answer(tt.device("cpu")),
    # What only prepares for something absent
    **_each("""
        compile _disable_dynamo fx.wrap {compiler _dynamo}.{disable allow_in_graph assume_constant_result}
        jit.{script script_method script_if_tracing _script_if_tracing ignore unused export interface _overload
        _overload_method} {amp cuda.amp}.{custom_fwd custom_bwd} autograd.function.once_differentiable
        onnx.symbolic_helper.parse_args
    """, as_written),
    **_each("library.{define impl impl_abstract} library.register_{autocast autograd fake kernel vmap}",
            answer(as_written)),
    **_each("library.Library _C.DispatchKeySet", running.Registry),
    **_each("""
        {cpu cuda mps xpu}.{manual_seed manual_seed_all empty_cache} _C._log_api_usage_once cpu.synchronize
        _dynamo.{graph_break mark_dynamic mark_static mark_static_address maybe_mark_dynamic reset}
        serialization.{add clear}_safe_globals onnx.register_custom_op_symbolic multiprocessing.set_sharing_strategy
    """, answer(None)),
    **_each("""
        cuda.amp.autocast {profiler autograd.profiler}.record_function nn.attention.sdpa_kernel
        backends.{cudnn.flags mkldnn.flags cuda.sdp_kernel} serialization.safe_globals autograd.set_detect_anomaly
    """, running.Unchanged),
    # What runs
    **_each("autocast amp.autocast", running.autocast),
    **_each("autograd.Function autograd.function.Function", running.Function),
    **_each("jit.Final", Final),
    **{name: getattr(tt, name.rpartition(".")[2])
       for name in names("{autograd autograd.grad_mode}.{no_grad enable_grad set_grad_enabled inference_mode}")},
    "torch.overrides.is_tensor_like": tt.is_tensor,
    "torch.autograd.function.FunctionCtx": running.FunctionCtx,
    **{f"torch.nn.init.{name[:-1]}": getattr(tt.nn.init, name) for name in tt.nn.init.__all__ if name.endswith("_")},
    "torch.nn.init._no_grad_trunc_normal_": tt.nn.init.trunc_normal_,
    "torch.nn.modules.transformer._get_activation_fn": partial(getattr, tt.nn.functional),
    "torch.jit.Attribute": lambda value, kind: value,
    "torch.legacy_contiguous_format": tt.contiguous_format,
    "torch.get_device_module": lambda device=None: getattr(__import__("torch"), tt.device(device or "cpu").type),
    "torch.finfo": running.finfo,
    "torch.autograd.Variable": running.Variable,
    "torch.utils.checkpoint.checkpoint": running.checkpoint,
    "torch.nn.attention.SDPBackend": running.SDPBackend,
    "torch.random.fork_rng": running.fork_rng,
    "torch.library.custom_op": _custom_op,
    "torch.ops.load_library": _load_library,
    "torch.jit.annotate": lambda kind, value: value,
    "torch.jit.isinstance": _is_instance,
    "torch.nn.functional.Tensor": tt.Tensor,
    "torch.utils.dlpack.from_dlpack": tt.from_dlpack,
    **_each("to_dlpack utils.dlpack.to_dlpack", tt.Tensor.__dlpack__),
    # Annotations
    **_each("types.{Device Number _dtype _device _size _int _float _bool FileLike} serialization.FILE_LIKE", Any),
    **_each("nn.common_types._{size ratio}_{any 1 2 3 4 5 6 any_opt 2_opt 3_opt}_t", Any),
}
