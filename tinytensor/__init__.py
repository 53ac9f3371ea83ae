"""PyTorch's tensor core without autograd or a GPU: `import tinytensor as torch`."""

from math import e, inf, nan, pi

try:
    __import__("tinytensor._native")  # it installs the importer of the compiled modules
except ModuleNotFoundError as _error:
    if _error.name != "tinytensor._native":
        raise
    raise ImportError(
        f"{__path__[0]} is a source tree that has not been built for this Python. Run `pip install -e .` in "
        "the folder above it; or, if tinytensor is installed already, start Python somewhere else."
    ) from None

from tinytensor._batching.deque import TensorDeque
from tinytensor._core.device import (
    channels_last,
    channels_last_3d,
    contiguous_format,
    device,
    layout,
    memory_format,
    preserve_format,
    sparse_bsc,
    sparse_bsr,
    sparse_coo,
    sparse_csc,
    sparse_csr,
    strided,
)
from tinytensor._core.dtype import BY_NAME as _DTYPES
from tinytensor._core.dtype import dtype
from tinytensor._core.grad_mode import enable_grad, inference_mode, no_grad, set_grad_enabled
from tinytensor._core.limits import finfo, iinfo
from tinytensor._core.shape import Size
from tinytensor._core.storage import UntypedStorage
from tinytensor._engine.indexing import IndexRangeError as _IndexRangeError  # pickles name it
from tinytensor._freezing.api import _rebuild_frozen_storage, weight_format  # pickles name the first
from tinytensor._ops.creation.legacy import (
    BFloat16Tensor,
    BoolTensor,
    ByteTensor,
    CharTensor,
    DoubleTensor,
    FloatTensor,
    HalfTensor,
    IntTensor,
    LongTensor,
    ShortTensor,
)
from tinytensor._ops.exports import export as _export
from tinytensor._ops.random.generator import Generator, default_generator
from tinytensor._ops.views.typed_storage import TypedStorage
from tinytensor._serialization import _load_error  # pickles name it
from tinytensor._serialization.api import load, save
from tinytensor._serialization.pickling import _rebuild_meta_tensor, _rebuild_tensor, _rebuild_view  # pickles name them
from tinytensor._tensor import Tensor

# isort: split
from tinytensor import (
    _C,
    array_api,
    cuda,
    distributions,
    export,
    fft,
    jit,
    linalg,
    nn,
    overrides,
    profiler,
    return_types,
    serialization,
    signal,
    special,
    testing,
    utils,
)
from tinytensor.nn._freezing import freeze, quantize

__version__ = "0.2.0"

bool = _DTYPES["bool"]
uint8 = _DTYPES["uint8"]
uint16 = _DTYPES["uint16"]
uint32 = _DTYPES["uint32"]
uint64 = _DTYPES["uint64"]
int8 = _DTYPES["int8"]
int16 = short = _DTYPES["int16"]
int32 = int = _DTYPES["int32"]
int64 = long = _DTYPES["int64"]
float16 = half = _DTYPES["float16"]
bfloat16 = _DTYPES["bfloat16"]
float32 = float = _DTYPES["float32"]
float64 = double = _DTYPES["float64"]
complex64 = cfloat = _DTYPES["complex64"]
complex128 = cdouble = _DTYPES["complex128"]
float8_e4m3fn = _DTYPES["float8_e4m3fn"]
float8_e4m3fnuz = _DTYPES["float8_e4m3fnuz"]
float8_e5m2 = _DTYPES["float8_e5m2"]
float8_e5m2fnuz = _DTYPES["float8_e5m2fnuz"]
float8_e8m0fnu = _DTYPES["float8_e8m0fnu"]

newaxis = None

_export(globals())

torch = __import__(__name__)  # PyTorch holds itself under this name, and some programs go through it
