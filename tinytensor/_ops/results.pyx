"""The named results of the operations that are written in Python."""

from tinytensor._engine.named_tuples cimport named_type

Eig = named_type("linalg_eig", ("eigenvalues", "eigenvectors"))
Eigh = named_type("linalg_eigh", ("eigenvalues", "eigenvectors"))
Lstsq = named_type("linalg_lstsq", ("solution", "residuals", "rank", "singular_values"))
Qr = named_type("linalg_qr", ("Q", "R"))
Slogdet = named_type("linalg_slogdet", ("sign", "logabsdet"))
Svd = named_type("linalg_svd", ("U", "S", "Vh"))
CholeskyEx = named_type("linalg_cholesky_ex", ("L", "info"))
InvEx = named_type("linalg_inv_ex", ("inverse", "info"))
SolveEx = named_type("linalg_solve_ex", ("result", "info"))
Lu = named_type("linalg_lu", ("P", "L", "U"))
LuFactor = named_type("linalg_lu_factor", ("LU", "pivots"))
LuFactorEx = named_type("linalg_lu_factor_ex", ("LU", "pivots", "info"))
LuUnpack = named_type("lu_unpack", ("P", "L", "U"))
OldSvd = named_type("svd", ("U", "S", "V"))
OldSlogdet = named_type("slogdet", ("sign", "logabsdet"))
Frexp = named_type("frexp", ("mantissa", "exponent"))
Histogram = named_type("histogram", ("hist", "bin_edges"))
Histogramdd = named_type("histogramdd", ("hist", "bin_edges"))
Mode = named_type("mode", ("values", "indices"))
Nanmedian = named_type("nanmedian", ("values", "indices"))
