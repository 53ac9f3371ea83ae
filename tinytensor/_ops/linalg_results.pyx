"""The named results of `linalg`, which load with it."""

from tinytensor._engine.named cimport named_type

Eigh = named_type("linalg_eigh", ("eigenvalues", "eigenvectors"))
Lstsq = named_type("linalg_lstsq", ("solution", "residuals", "rank", "singular_values"))
Qr = named_type("linalg_qr", ("Q", "R"))
Svd = named_type("linalg_svd", ("U", "S", "Vh"))
