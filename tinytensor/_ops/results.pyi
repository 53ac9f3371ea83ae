from typing import final

from _typeshed import structseq

from tinytensor._tensor import Tensor

@final
class Eig(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("eigenvalues", "eigenvectors")
    @property
    def eigenvalues(self) -> Tensor: ...
    @property
    def eigenvectors(self) -> Tensor: ...

@final
class Eigh(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("eigenvalues", "eigenvectors")
    @property
    def eigenvalues(self) -> Tensor: ...
    @property
    def eigenvectors(self) -> Tensor: ...

@final
class Lstsq(structseq[Tensor], tuple[Tensor, Tensor, Tensor, Tensor]):
    __match_args__ = ("solution", "residuals", "rank", "singular_values")
    @property
    def solution(self) -> Tensor: ...
    @property
    def residuals(self) -> Tensor: ...
    @property
    def rank(self) -> Tensor: ...
    @property
    def singular_values(self) -> Tensor: ...

@final
class Qr(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("Q", "R")
    @property
    def Q(self) -> Tensor: ...
    @property
    def R(self) -> Tensor: ...

@final
class Slogdet(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("sign", "logabsdet")
    @property
    def sign(self) -> Tensor: ...
    @property
    def logabsdet(self) -> Tensor: ...

@final
class Svd(structseq[Tensor], tuple[Tensor, Tensor, Tensor]):
    __match_args__ = ("U", "S", "Vh")
    @property
    def U(self) -> Tensor: ...
    @property
    def S(self) -> Tensor: ...
    @property
    def Vh(self) -> Tensor: ...

@final
class CholeskyEx(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("L", "info")
    @property
    def L(self) -> Tensor: ...
    @property
    def info(self) -> Tensor: ...

@final
class InvEx(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("inverse", "info")
    @property
    def inverse(self) -> Tensor: ...
    @property
    def info(self) -> Tensor: ...

@final
class SolveEx(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("result", "info")
    @property
    def result(self) -> Tensor: ...
    @property
    def info(self) -> Tensor: ...

@final
class Lu(structseq[Tensor], tuple[Tensor, Tensor, Tensor]):
    __match_args__ = ("P", "L", "U")
    @property
    def P(self) -> Tensor: ...
    @property
    def L(self) -> Tensor: ...
    @property
    def U(self) -> Tensor: ...

@final
class LuFactor(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("LU", "pivots")
    @property
    def LU(self) -> Tensor: ...
    @property
    def pivots(self) -> Tensor: ...

@final
class LuFactorEx(structseq[Tensor], tuple[Tensor, Tensor, Tensor]):
    __match_args__ = ("LU", "pivots", "info")
    @property
    def LU(self) -> Tensor: ...
    @property
    def pivots(self) -> Tensor: ...
    @property
    def info(self) -> Tensor: ...

@final
class LuUnpack(structseq[Tensor], tuple[Tensor, Tensor, Tensor]):
    __match_args__ = ("P", "L", "U")
    @property
    def P(self) -> Tensor: ...
    @property
    def L(self) -> Tensor: ...
    @property
    def U(self) -> Tensor: ...

@final
class OldSvd(structseq[Tensor], tuple[Tensor, Tensor, Tensor]):
    __match_args__ = ("U", "S", "V")
    @property
    def U(self) -> Tensor: ...
    @property
    def S(self) -> Tensor: ...
    @property
    def V(self) -> Tensor: ...

@final
class OldSlogdet(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("sign", "logabsdet")
    @property
    def sign(self) -> Tensor: ...
    @property
    def logabsdet(self) -> Tensor: ...

@final
class Frexp(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("mantissa", "exponent")
    @property
    def mantissa(self) -> Tensor: ...
    @property
    def exponent(self) -> Tensor: ...

@final
class Histogram(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("hist", "bin_edges")
    @property
    def hist(self) -> Tensor: ...
    @property
    def bin_edges(self) -> Tensor: ...

@final
class Histogramdd(structseq[object], tuple[Tensor, tuple[Tensor, ...]]):
    __match_args__ = ("hist", "bin_edges")
    @property
    def hist(self) -> Tensor: ...
    @property
    def bin_edges(self) -> tuple[Tensor, ...]: ...

@final
class Mode(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("values", "indices")
    @property
    def values(self) -> Tensor: ...
    @property
    def indices(self) -> Tensor: ...

@final
class Nanmedian(structseq[Tensor], tuple[Tensor, Tensor]):
    __match_args__ = ("values", "indices")
    @property
    def values(self) -> Tensor: ...
    @property
    def indices(self) -> Tensor: ...
