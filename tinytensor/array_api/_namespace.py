"""All that `tinytensor.array_api` holds, which it takes from here when it is first used."""

import tinytensor as tt
import tinytensor.array_api._creation as _creation
import tinytensor.array_api._dtypes as _dtypes
import tinytensor.array_api._elementwise as _elementwise
import tinytensor.array_api._manipulation as _manipulation
import tinytensor.array_api._products as _products
import tinytensor.array_api._searching as _searching
import tinytensor.array_api._statistics as _statistics
from tinytensor.array_api._arguments import functions_of
from tinytensor.array_api._inspection import __array_namespace_info__

_DTYPES = "bool complex64 complex128 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64"

EXPORTS = {name: getattr(tt, name) for name in f"{_DTYPES} e inf nan newaxis pi".split()}
EXPORTS |= functions_of(
    _creation, _dtypes, _elementwise, _manipulation, _products, _searching, _statistics
)
EXPORTS |= {name: __import__(f"tinytensor.array_api.{name}", fromlist=["_"]) for name in ("fft", "linalg")}
EXPORTS |= {"__array_api_version__": "2025.12", "__array_namespace_info__": __array_namespace_info__}
__array_namespace_info__.__module__ = "tinytensor.array_api"
