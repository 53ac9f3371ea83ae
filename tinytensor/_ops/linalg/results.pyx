"""The named results of `linalg`, which load with it."""

from tinytensor._engine.named_tuples cimport named_type

Eig = named_type("linalg_eig", ("eigenvalues", "eigenvectors"))
Eigh = named_type("linalg_eigh", ("eigenvalues", "eigenvectors"))
Lstsq = named_type("linalg_lstsq", ("solution", "residuals", "rank", "singular_values"))
Qr = named_type("linalg_qr", ("Q", "R"))
Slogdet = named_type("linalg_slogdet", ("sign", "logabsdet"))
Svd = named_type("linalg_svd", ("U", "S", "Vh"))
