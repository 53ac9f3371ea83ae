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
