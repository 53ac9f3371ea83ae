# Written by `python -m tools.describe`.

from tinytensor._dispatch.handlers import BaseTorchFunctionMode as BaseTorchFunctionMode
from tinytensor._dispatch.handlers import TorchFunctionMode as TorchFunctionMode
from tinytensor._dispatch.handlers import get_default_nowrap_functions as get_default_nowrap_functions
from tinytensor._dispatch.handlers import get_ignored_functions as get_ignored_functions
from tinytensor._dispatch.overrides import handle_torch_function as handle_torch_function
from tinytensor._dispatch.overrides import has_torch_function as has_torch_function
from tinytensor._dispatch.handlers import has_torch_function_unary as has_torch_function_unary
from tinytensor._dispatch.handlers import has_torch_function_variadic as has_torch_function_variadic
from tinytensor._dispatch.handlers import is_tensor_like as is_tensor_like
from tinytensor._dispatch.handlers import is_tensor_method_or_property as is_tensor_method_or_property
from tinytensor._dispatch.handlers import resolve_name as resolve_name
from tinytensor._dispatch.handlers import wrap_torch_function as wrap_torch_function

__all__ = [
    "BaseTorchFunctionMode", "TorchFunctionMode", "get_default_nowrap_functions", "get_ignored_functions",
    "handle_torch_function", "has_torch_function", "has_torch_function_unary", "has_torch_function_variadic",
    "is_tensor_like", "is_tensor_method_or_property", "resolve_name", "wrap_torch_function"
]
