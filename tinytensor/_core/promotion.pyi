from tinytensor._core.dtype import dtype
from tinytensor._types import DType

def promote_types(type1: DType, type2: DType) -> dtype: ...
