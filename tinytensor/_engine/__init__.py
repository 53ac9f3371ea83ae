"""From tensors to kernels: arguments, scalars, overlap, copies and `out=`."""
