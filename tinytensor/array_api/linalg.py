"""The standard's linear algebra extension. Each function takes a matrix or a batch of them."""

import tinytensor.array_api._linalg as _linalg
import tinytensor.array_api._products as _products
from tinytensor._ops.exports import export as _export
from tinytensor.array_api._arguments import functions_of as _functions_of

globals().update(_functions_of(_products, _linalg))
_export(globals())
