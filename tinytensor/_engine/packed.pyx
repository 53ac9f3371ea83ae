"""A matrix of weights that is packed once, for products and for looking up rows."""

cimport cython
from libc.math cimport isfinite
from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.string cimport memcpy

from tinytensor._core.allocator cimport Block, allocate_lasting, release_lasting
from tinytensor._core.dtype cimport dtype_of, read_dtype, type_name
from tinytensor._core.shape cimport Layout, append_dim, as_tuple, sizes_of
from tinytensor._core.tensor cimport data_of, data_or_null, is_tensor, new_empty, new_vector, shallow_copy, step_of
from tinytensor._engine.checks cimport check_index_dtype
from tinytensor._engine.copy cimport row_major_as
from tinytensor._engine.indexing cimport add_offsets
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport (
    BFLOAT16, FLOAT16, FLOAT32, INT8, INT64, NO_TYPE, UINT8, divide_up, is_half_type, item_size,
)
from tinytensor._kernels.gemm.microkernels cimport Matrix
from tinytensor._kernels.gemm.pairs cimport suits_pairs
from tinytensor._kernels.memoryviews cimport dims_at
from tinytensor._kernels.packed.layout cimport (
    BLOCK, INT4, PANEL_COLUMNS, is_quantized, lay_out, padded_depth, panel_of,
)
from tinytensor._kernels.packed.microkernels cimport Epilogue, Rows
from tinytensor._kernels.packed.packing cimport (
    Conversion, Portable, choose_factors, plan_measuring, plan_packing, plan_unpacking,
)
from tinytensor._kernels.packed.product cimport Product, plan_product, plan_product_of_pairs, plan_quantizing
from tinytensor._kernels.parallel.pool cimport Tasks
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE

# How each is stored.
cdef dict FORMATS = {
    "float32": FLOAT32, "bfloat16": BFLOAT16, "float16": FLOAT16, "int8": INT8, "int4": INT4, "qint8": INT8,
}
cdef tuple ROTATED = ("int8", "int4")
cdef object UNFILLED = object()  # in place of a weight, for `from_portable`


@cython.final
cdef class Memory:
    cdef Block block
    cdef Py_ssize_t nbytes

    def __cinit__(self, Py_ssize_t nbytes):
        allocate_lasting(&self.block, max(nbytes, 1))
        self.nbytes = max(nbytes, 1)

    def __dealloc__(self):
        release_lasting(&self.block, self.nbytes)


@cython.final
@cython.binding(False)
cdef class PackedMatrix:
    """PackedMatrix(weight, format=None, small_pairs=False)

    An immutable copy of a weight of shape (out, in), in float32, bfloat16 or float16. The formats are:

    - the name of the weight's dtype, or None: lossless.
    - "int8": evened out and rotated, with a scale for each row. That is about as accurate as scales for small blocks.
    - "int4": those codes again in 4.5 bits. Products with many rows are as fast, and those with few faster.
    - "qint8": not rotated, so that it holds PyTorch's quantized weights exactly. An outlier costs it more accuracy.

    `small_pairs` makes the steps of 8 bits a third coarser, so that x86 without VNNI can multiply them sooner.
    """

    def __cinit__(self, weight, format=None, bint small_pairs=False):
        cdef Conversion conversion
        cdef Tasks tasks
        if weight is UNFILLED:
            return
        if not is_tensor(weight):
            raise TypeError(f"the weight must be a tensor; got {type(weight).__name__}")
        cdef Tensor values = shallow_copy(weight)
        if values.rank != 2:
            raise RuntimeError(f"the weight must have 2 dims; got {values.rank}")
        set_up(self, type_name(values.typenum) if format is None else format, values.sizes[0], values.sizes[1],
               values.typenum)
        allocate(self)
        conversion.values = Matrix(data_of(values), step_of(values, 0), step_of(values, 1))
        conversion.values_type, conversion.reciprocals = values.typenum, NULL
        conversion.small_pairs = small_pairs and self.packed.typenum == INT8
        if self.packed.factors:
            reciprocals = new_vector(FLOAT32, max(self.packed.depth, 1))
            conversion.packed, conversion.reciprocals = &self.packed, <float*>data_of(reciprocals)
            plan_measuring(&conversion, &tasks)
            run_tasks(&tasks, values)
            choose_factors(&conversion)
        if not pack(self, &conversion, values, None, None, None):
            raise ValueError("cannot quantize a weight that holds a NaN, an infinity or a value near the largest float")

    @property
    def shape(self):
        return self.packed.columns, self.packed.depth

    @property
    def dtype(self):
        """Of the values that `unpack` and `rows` give."""
        return dtype_of(self.typenum)

    @property
    def nbytes(self):
        return bytes_of_panels(&self.packed) + (4 * self.packed.depth if self.format in ROTATED else 0)

    def __repr__(self):
        return f"PackedMatrix(shape={self.shape}, format={self.format!r}, dtype={self.dtype})"

    def part(self, Py_ssize_t first, Py_ssize_t count):
        """So many outputs from `first` on, in the same memory. None unless they start a panel."""
        if first % PANEL_COLUMNS or first < 0 or not 0 <= count <= self.packed.columns - first:
            return None
        cdef PackedMatrix part = PackedMatrix(UNFILLED)
        part.packed, part.memory, part.typenum, part.format = self.packed, self.memory, self.typenum, self.format
        part.packed.data, part.packed.columns = panel_of(&self.packed, 0, first), count
        return part

    cpdef Tensor product(self, Tensor input, Tensor bias=None):
        """`input @ weight.T + bias`, in the input's dtype. The bias has shape (out,).

        With quantized weights, a row of the input that holds a NaN or an infinity gives a row of NaN.
        """
        return self.fused_product(input, bias, None, NULL, None)

    cdef Tensor fused_product(self, Tensor input, Tensor bias, Tensor addend, Loop activation, Tensor gate):
        """`activation(product + addend) * gate`. Those need a float32 input, and are private, row-major and like the
        result.
        """
        cdef Product product
        cdef Tasks tasks
        cdef Layout shape
        cdef Py_ssize_t row_bytes, depth = self.packed.depth, columns = self.packed.columns
        cdef Tensor codes
        cdef int dim
        if input is None:
            raise TypeError("the input must be a tensor; got None")
        input = shallow_copy(input)
        product.target_type = check_float_type(input.typenum, "the input")
        if input.rank == 0 or input.sizes[input.rank - 1] != depth:
            raise RuntimeError(
                f"cannot multiply shapes {as_tuple(input.sizes)} and {(depth, columns)}: the inner sizes differ"
            )
        if bias is not None:
            bias = shallow_copy(bias)
            check_float_type(bias.typenum, "the bias")
            if bias.rank != 1 or bias.sizes[0] != columns:
                raise RuntimeError(f"the bias must have shape ({columns},); got {as_tuple(bias.sizes)}")
            bias = row_major_as(bias, FLOAT32)
        shape.rank = 0
        for dim in range(input.rank - 1):
            append_dim(&shape, input.sizes[dim], 0)
        append_dim(&shape, columns, 0)
        cdef Tensor result = new_empty(input.typenum, sizes_of(&shape))
        if result.count == 0:
            return result
        product.weights, product.rows = &self.packed, result.count // columns
        product.target = Rows(data_of(result), columns * item_size(result.typenum))
        product.epilogue = Epilogue(NULL, <const float*>data_or_null(bias), Rows(data_or_null(addend), 4 * columns),
                                    NULL)
        product.ahead.data = NULL
        product.activation, product.gate = activation, Rows(data_or_null(gate), 4 * columns)
        if self.packed.typenum == input.typenum == BFLOAT16 and suits_pairs(product.rows, columns, depth):
            input = row_major_as(input, BFLOAT16)
            product.left = Rows(data_of(input), 2 * depth)
            plan_product_of_pairs(&product, &tasks)
            run_tasks(&tasks, input, bias)
            return result
        input = row_major_as(input, FLOAT32)
        if is_quantized(self.packed.typenum):
            # Each row starts a line, and the scales come after them all.
            row_bytes = padded_depth(&self.packed)
            if self.packed.typenum == INT4:
                row_bytes += row_bytes // BLOCK * 2
            product.left.step = divide_up(row_bytes, CACHE_LINE) * CACHE_LINE
            codes = new_matrix(UINT8, product.rows, product.left.step + sizeof(float))
            product.left.data = data_of(codes)
            product.scales = <float*>(product.left.data + product.rows * product.left.step)
            plan_quantizing(&product, Rows(data_of(input), 4 * depth), &tasks)
            run_tasks(&tasks, input)
        else:
            product.left = Rows(data_of(input), 4 * depth)
        plan_product(&product, &tasks)
        run_tasks(&tasks, input, bias, addend, gate)
        return result

    cpdef Tensor rows(self, Tensor indices):
        """`unpack()[indices]`, for indices from 0 on."""
        cdef Layout shape
        cdef int dim
        if indices is None:
            raise TypeError("the indices must be a tensor; got None")
        indices = shallow_copy(indices)
        check_index_dtype(indices, True, RuntimeError)
        cdef Tensor checked = new_empty(INT64, indices.sizes)
        add_offsets(checked, False, indices, self.packed.columns, 1, False, 0)
        shape.rank = 0
        for dim in range(indices.rank):
            append_dim(&shape, indices.sizes[dim], 0)
        append_dim(&shape, self.packed.depth, 0)
        return unpack_into(self, new_empty(self.typenum, sizes_of(&shape)), <const int64_t*>data_of(checked))

    cpdef Tensor unpack(self):
        """The values that the products use, as a new tensor."""
        return unpack_into(self, new_matrix(self.typenum, self.packed.columns, self.packed.depth), NULL)

    def portable(self):
        """A dict of new tensors that hold it exactly, alike on every CPU. `docs/architecture.md` has their layout."""
        cdef Conversion conversion
        cdef Tasks tasks
        if not is_quantized(self.packed.typenum):
            return {"values": self.unpack()}
        parts = {
            name: new_matrix(typenum, sizes[0], sizes[1]) if len(sizes) == 2 else new_vector(typenum, sizes[0])
            for name, (typenum, sizes) in parts_of(self).items()
        }
        conversion.packed, conversion.indices = &self.packed, NULL
        describe_parts(&conversion, parts["codes"], parts["scales"], parts.get("steps"), parts.get("lowest"))
        plan_unpacking(&conversion, self.packed.columns, &tasks)
        run_tasks(&tasks, None)
        if self.packed.factors and self.packed.depth:
            memcpy(data_of(parts["factors"]), self.packed.factors, 4 * self.packed.depth)
        return parts

    @staticmethod
    def from_portable(parts, format, shape, dtype=None):
        """The matrix of this format and shape whose `portable()` is `parts`. The dtype is float32 unless given."""
        cdef Conversion conversion
        cdef PackedMatrix matrix = PackedMatrix(UNFILLED)
        cdef Tensor part
        columns, depth = shape
        stored = FORMATS.get(format, INT8)
        set_up(matrix, format, columns, depth, read_dtype(dtype, FLOAT32 if is_quantized(stored) else stored))
        wanted, dense = parts_of(matrix), {}
        if set(parts) != set(wanted):
            raise ValueError(f"a weight in {format} has the parts {list(wanted)}; got {list(parts)}")
        for name, (typenum, sizes) in wanted.items():
            if not is_tensor(given := parts[name]):
                raise TypeError(f"the {name} must be a tensor; got {type(given).__name__}")
            part = shallow_copy(given)
            if part.typenum != typenum or as_tuple(part.sizes) != sizes:
                raise ValueError(f"the {name} must be {type_name(typenum)} of shape {sizes}; "
                                 f"got {type_name(part.typenum)} of shape {as_tuple(part.sizes)}")
            dense[name] = part if name == "values" else row_major_as(part, typenum)
        if "values" in dense:
            return PackedMatrix(dense["values"])
        codes, scales, steps, lowest = dense["codes"], dense["scales"], dense.get("steps"), dense.get("lowest")
        allocate(matrix)
        if matrix.packed.factors:
            take_factors(&matrix.packed, dense["factors"])
        describe_parts(&conversion, codes, scales, steps, lowest)
        if not pack(matrix, &conversion, codes, scales, steps, lowest):
            raise ValueError("the scales must be finite, and in each block of 4 bits lowest + 15 * step at most 127")
        return matrix


cdef inline int check_float_type(int typenum, str name) except -1:
    if typenum != FLOAT32 and not is_half_type(typenum):
        raise RuntimeError(f"{name} must be float32, bfloat16 or float16; got {type_name(typenum)}")
    return typenum


cdef inline Tensor new_matrix(int typenum, Py_ssize_t rows, Py_ssize_t columns):
    cdef Py_ssize_t[2] sizes = [rows, columns]
    return new_empty(typenum, dims_at(sizes, 2))


cdef int set_up(PackedMatrix matrix, object format, Py_ssize_t columns, Py_ssize_t depth, int typenum) except -1:
    matrix.typenum = check_float_type(typenum, "the weight")
    if format not in FORMATS or not (is_quantized(FORMATS[format]) or FORMATS[format] == typenum):
        raise ValueError(f"the format must be {type_name(typenum)!r}, 'int8', 'int4' or 'qint8'; got {format!r}")
    if min(columns, depth) < 0:
        raise ValueError(f"a weight cannot have shape {(columns, depth)}")
    if (columns + 32.0) * (depth + 64.0) > 1e17:  # so no count of bytes overflows
        raise MemoryError(f"cannot pack a weight of shape {(columns, depth)}")
    matrix.format = str(format)
    matrix.packed.typenum = FORMATS[format]
    matrix.packed.columns, matrix.packed.depth = columns, depth
    lay_out(&matrix.packed)
    return 0


cdef inline Py_ssize_t bytes_of_panels(const Packed* packed) noexcept:
    return packed.sections * divide_up(packed.columns, PANEL_COLUMNS) * packed.panel_bytes


cdef int allocate(PackedMatrix matrix) except -1:
    matrix.memory = Memory(matrix.nbytes)
    matrix.packed.data = (<Memory>matrix.memory).block.data
    if matrix.format in ROTATED:
        matrix.packed.factors = <float*>(matrix.packed.data + bytes_of_panels(&matrix.packed))
    return 0


cdef bint pack(PackedMatrix matrix, Conversion* conversion, Tensor a, Tensor b, Tensor c, Tensor d) except -1:
    """Whether what the conversion reads, from those tensors, is valid."""
    cdef Tasks tasks
    conversion.packed = &matrix.packed
    plan_packing(conversion, &tasks)
    run_tasks(&tasks, a, b, c, d)
    matrix.packed.has_small_pairs = matrix.packed.typenum == INT8 and not conversion.has_large_pair
    return not conversion.failed


cdef Tensor unpack_into(PackedMatrix matrix, Tensor result, const int64_t* indices):
    cdef Conversion conversion
    cdef Tasks tasks
    cdef Py_ssize_t width = item_size(result.typenum)
    if result.count:
        conversion.packed, conversion.indices, conversion.values_type = &matrix.packed, indices, result.typenum
        conversion.values = Matrix(data_of(result), matrix.packed.depth * width, width)
        plan_unpacking(&conversion, result.count // matrix.packed.depth, &tasks)
        run_tasks(&tasks, None)
    return result


cdef dict parts_of(PackedMatrix matrix):
    """The type and shape of each part of the portable form."""
    cdef Py_ssize_t columns = matrix.packed.columns, blocks = divide_up(matrix.packed.depth, BLOCK)
    if not is_quantized(matrix.packed.typenum):
        return {"values": (matrix.typenum, matrix.shape)}
    parts = {"codes": (INT8, matrix.shape), "scales": (FLOAT32, (columns,))}
    if matrix.format in ROTATED:
        parts["factors"] = FLOAT32, (matrix.packed.depth,)
    if matrix.packed.typenum == INT4:
        parts["codes"] = UINT8, (columns, blocks * BLOCK // 2)
        parts["steps"], parts["lowest"] = (UINT8, (columns, blocks)), (INT8, (columns, blocks))
    return parts


cdef int take_factors(Packed* packed, Tensor factors) except -1:
    cdef const float* given = <const float*>data_of(factors)
    cdef Py_ssize_t i
    for i in range(packed.depth):
        packed.factors[i] = given[i]
        if not isfinite(packed.factors[i]):
            raise ValueError(f"the factors must be finite; got {packed.factors[i]}")
    return 0


cdef int describe_parts(Conversion* conversion, Tensor codes, Tensor scales, Tensor steps, Tensor lowest) except -1:
    conversion.values_type = NO_TYPE
    conversion.portable = Portable(<uint8_t*>data_of(codes), <float*>data_of(scales), <uint8_t*>data_or_null(steps),
                                   <int8_t*>data_or_null(lowest))
    return 0
