"""The names that annotate an operation's parameters, as Cython sees them. `_types.pyi` says what they take."""

# The call context checks and converts these, and likewise `Tensor`, `int`, `Operand`, `Value` and `StrictBool`.
ctypedef Py_ssize_t Int
ctypedef bint Flag  # True or False, where `bool` takes anything

ctypedef object Any
ctypedef object Axes
ctypedef object Buffer
ctypedef object CapsuleType
ctypedef object Data
ctypedef object Device
ctypedef object DeviceLayout
ctypedef object DType
ctypedef object Ints
ctypedef object MemoryFormat
ctypedef object MinAndMax
ctypedef object NDArray
ctypedef object Number
ctypedef object Operand
ctypedef object Out
ctypedef object Outs
ctypedef object PackedBatch
ctypedef object PaddedBatch
ctypedef object Real
ctypedef object Rng
ctypedef object Size
ctypedef object StrictBool  # a Flag that may be None
ctypedef object SupportsDLPack
ctypedef object SupportsIndex
ctypedef object Text
ctypedef object Truth  # anything, where `bool | None` would take only a bool
ctypedef object Value
ctypedef object ValuesAndIndices
