"""The fast stream behind `nn.init`."""

from libc.stdint cimport uint64_t

from tinytensor._core.tensor cimport Tensor, check_writable, data_of
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.elements cimport is_float_type
from tinytensor._kernels.nn.noise cimport Noise, noise_tasks
from tinytensor._kernels.parallel.pool cimport Tasks


def fill_with_noise(Tensor tensor not None, uint64_t key, double centre, double scale, bint normal):
    """Whether it could: the tensor must be row-major floats."""
    if not (tensor.row_major and is_float_type(tensor.typenum)):
        return False
    check_writable(tensor)
    cdef Noise job = Noise(data_of(tensor), tensor.typenum, tensor.count, key, centre, scale, normal)
    cdef Tasks tasks = noise_tasks(&job)
    run_tasks(&tasks, tensor)
    return True
