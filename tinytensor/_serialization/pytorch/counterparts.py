"""Our class or function for a name in PyTorch's pickles, and the reverse. PyTorch itself is never imported."""

import re
from functools import reduce
from importlib import import_module
from typing import Any

import tinytensor as tt
from tinytensor._core.forks import fork_guard
from tinytensor._serialization.pytorch.version import TorchVersion

# PyTorch's things pickle under the files that they are written in. These patterns give the public name instead.
PUBLIC_NAMES = {
    r"torch\.nn\.(?:modules\.\w+|parameter)\.(\w+)": r"torch.nn.\1",
    r"torch\.nn\.utils\.(?:convert_parameters|fusion|init|spectral_norm|weight_norm)\.(\w+)": r"torch.nn.utils.\1",
    r"torch\.(utils\.data|distributions|signal\.windows)\.(?:_utils\.)?\w+\.(\w+)": r"torch.\1.\2",
    r"torch\.(?:_lowrank|_tensor_str|autograd\.grad_mode|functional|random|storage|utils\.dlpack)\.(\w+)": r"torch.\1",
    r"torch\.(?:_C|serialization)\.(Generator|load|save)": r"torch.\1",
    r"torch\._C\._(fft|linalg|special)\.\1_(\w+)": r"torch.\1.\2",
    r"torch\._C\._nn\.(avg_pool[23]d|elu_|gelu|hardtanh_|leaky_relu_|linear|one_hot|scaled_dot_product_attention"
    r"|softplus|softshrink)": r"torch.nn.functional.\1",
}
# What has another name here, or is private
RENAMED = {
    "torch.nn.modules.linear.NonDynamicallyQuantizableLinear": "torch.nn._NonDynamicallyQuantizableLinear",
    "torch.nn.modules.adaptive._ASMoutput": "torch.nn._ASMoutput",
    "torch.nn.modules.module._IncompatibleKeys": "torch.nn._IncompatibleKeys",
    "torch.nn.modules.module._WrappedHook": "torch.nn._WrappedHook",
    "torch.utils.hooks.RemovableHandle": "torch.nn._RemovableHandle",
    "torch.nn.utils.weight_norm.WeightNorm": "torch.nn.utils._WeightNormHook",
    "torch.nn.utils.spectral_norm.SpectralNorm": "torch.nn.utils._SpectralNormHook",
    "torch.nn.utils.spectral_norm.SpectralNormStateDictHook": "torch.nn.utils._SpectralNormSaveHook",
    "torch.nn.utils.spectral_norm.SpectralNormLoadStateDictPreHook": "torch.nn.utils._SpectralNormLoadHook",
    "torch.nn.parallel.data_parallel.DataParallel": "torch.nn.DataParallel",
    "torch.nn.functional._threshold": "torch.nn.functional.threshold",
    "torch._C._LinAlgError": "torch.linalg.LinAlgError",
    "torch._C._nn.log_sigmoid": "torch.nn.functional.logsigmoid",
}
THEIR_NAMES = {ours: theirs for theirs, ours in RENAMED.items()}
OTHERS = {
    "torch._C._VariableFunctionsClass": tt, "torch._C.TensorBase": tt.Tensor, "torch._C._TensorBase": tt.Tensor,
    "torch.torch_version.TorchVersion": TorchVersion,
    "torch.nn.backends.thnn._get_thnn_function_backend": type(None),  # each module called it, up to PyTorch 1.2
}
# The files of `torch.nn.modules`, each with a pattern for its layers. PyTorch's safe globals know a layer by its file.
LAYER_FILES = {
    "activation": ".*LU6?|Mish|Hard.*|Soft[^M].*|LogS.*|Sigmoid|Tanh.*|Threshold|MultiheadAttention",
    "adaptive": "AdaptiveLogSoftmaxWithLoss", "batchnorm": ".*BatchNorm.*", "channelshuffle": "ChannelShuffle",
    "container": "Container|Sequential|.*List|.*Dict", "conv": ".*Conv.*", "distance": "CosineSimilarity|Pairwise.*",
    "dropout": ".*Dropout.*", "flatten": "Flatten|Unflatten", "fold": "Fold|Unfold", "instancenorm": ".*InstanceNorm.*",
    "lazy": "LazyModuleMixin", "linear": "Identity|.*[Ll]inear", "loss": "(?!Adaptive).*Loss(2d)?", "module": "Module",
    "normalization": "CrossMapLRN2d|(Group|Layer|LocalResponse|RMS)Norm", "padding": ".*Pad.d",
    "pixelshuffle": "Pixel.*", "pooling": ".*[Pp]ool.d", "rnn": "(RNN|LSTM|GRU).*", "sparse": "Embedding.*",
    "transformer": "Transformer.*", "upsampling": "Upsampl.*",
}
# What PyTorch has too, with the same state. All else is saved under our name.
SHARED = re.compile(r"""tinytensor\.(
    (nn|nn\.(functional|init|utils|utils\.rnn)|fft|linalg|special|return_types|signal\.windows)\.[A-Za-z]\w*
    | utils\.data\.(?!DataLoader)[A-Za-z]\w*
    | distributions\.(Normal|Uniform|Laplace|Cauchy|Exponential|Gamma|Poisson|Dirichlet|Independent)
    | (?!(collate|empty_cache|feed|freeze|get_include|memory_stats|pack|pad_stack|quantize|set_cache_limit|uncollate
          |unpack|weight_format)$)[a-z]\w*
)""", re.VERBOSE)


def public_name(name: str) -> str:
    for pattern, public in PUBLIC_NAMES.items():
        if name not in RENAMED and (found := re.fullmatch(pattern, name)):
            return found.expand(public)
    return RENAMED.get(name, name)


def counterpart(module: str, name: str) -> Any:
    """None if tinytensor lacks it. A name has dots if it is a member of a class."""
    first, *members = name.split(".")
    found: Any = OTHERS.get(f"{module}.{first}")
    try:
        with fork_guard:
            if found is None:
                module, _, first = public_name(f"{module}.{first}").rpartition(".")
                found = getattr(import_module("tinytensor" + module.removeprefix("torch")), first)
            return reduce(getattr, members, found)
    except (ImportError, AttributeError):
        return None


def pytorch_name(obj: Any) -> str | None:
    """That of a class or a function, if it is ours and PyTorch has it too. A wrapper may only have its name."""
    ours = f"{getattr(obj, '__module__', '')}.{getattr(obj, '__qualname__', '')}"
    name = "torch" + ours.removeprefix("tinytensor")
    module, _, last = name.rpartition(".")
    if not (name in THEIR_NAMES or SHARED.fullmatch(ours)) or counterpart(module, last) is not obj:
        return None
    if name in THEIR_NAMES or module != "torch.nn":
        return THEIR_NAMES.get(name, name)
    if re.fullmatch("(Uninitialized)?(Parameter|Buffer)", last):
        return f"torch.nn.parameter.{last}"
    file = next((file for file, pattern in LAYER_FILES.items() if re.fullmatch(pattern, last)), None)
    return file and f"torch.nn.modules.{file}.{last}"
