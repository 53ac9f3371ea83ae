"""Tables of embeddings."""

from __future__ import annotations

from typing import Self

from tinytensor import Tensor
from tinytensor.nn import _toplevel as toplevel
from tinytensor.nn import functional as F
from tinytensor.nn import init
from tinytensor.nn._layers.configured import Device, DType, Layer, changed_settings
from tinytensor.nn._module.parameter import Parameter


def _table_shape(embeddings: Tensor) -> tuple[int, ...]:
    if embeddings.ndim != 2:
        raise AssertionError(f"expected a matrix of embeddings; got {embeddings.ndim} dims")
    return embeddings.shape


class _Table(Layer):
    padding_idx: int | None

    def _add_weight_(self, given: Tensor | None, frozen: bool, device: Device, dtype: DType) -> None:
        shape = self.num_embeddings, self.embedding_dim
        if self.padding_idx is not None:
            if not -shape[0] <= self.padding_idx < shape[0]:
                raise AssertionError(f"padding_idx {self.padding_idx} is out of range for {shape[0]} rows")
            self.padding_idx %= shape[0]
        if given is not None and given.shape != shape:
            raise AssertionError(f"expected a weight of shape {shape}; got {tuple(given.shape)}")
        if given is None:
            self.weight = Parameter(toplevel.empty(shape, device=device, dtype=dtype), requires_grad=not frozen)
            self.reset_parameters()
        else:
            self.weight = Parameter(given, requires_grad=not frozen)

    def reset_parameters(self) -> None:
        """Draw the rows anew, standard normal. That of `padding_idx` is zero."""
        init.normal_(self.weight)
        self._fill_padding_idx_with_zero()

    def _fill_padding_idx_with_zero(self) -> None:
        if self.padding_idx is not None:
            self.weight[self.padding_idx].fill_(0)


class Embedding(_Table):
    """A table of rows, looked up by index.

    >>> tt.nn.Embedding.from_pretrained(tt.eye(2))(tt.tensor([1]))
    tensor([[0., 1.]])
    """

    def __init__(
        self, num_embeddings: int, embedding_dim: int, padding_idx: int | None = None, max_norm: float | None = None,
        norm_type: float = 2.0, scale_grad_by_freq: bool = False, sparse: bool = False, _weight: Tensor | None = None,
        _freeze: bool = False, device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure_(locals())
        self._add_weight_(_weight, _freeze, device, dtype)

    @classmethod
    def from_pretrained(
        cls, embeddings: Tensor, freeze: bool = True, padding_idx: int | None = None, max_norm: float | None = None,
        norm_type: float = 2.0, scale_grad_by_freq: bool = False, sparse: bool = False,
    ) -> Self:
        """One whose weight is a view of `embeddings`."""
        rows, columns = _table_shape(embeddings)
        return cls(num_embeddings=rows, embedding_dim=columns, _weight=embeddings, _freeze=freeze, sparse=sparse,
                   padding_idx=padding_idx, max_norm=max_norm, norm_type=norm_type,
                   scale_grad_by_freq=scale_grad_by_freq)

    def forward(self, input: Tensor) -> Tensor:
        return F.embedding(input, self.weight, self.padding_idx, self.max_norm, self.norm_type,
                           self.scale_grad_by_freq, self.sparse)

    def extra_repr(self) -> str:
        changed = changed_settings(self, padding_idx=None, max_norm=None, norm_type=2, scale_grad_by_freq=False,
                                   sparse=False)
        return ", ".join([f"{self.num_embeddings}, {self.embedding_dim}", *changed])


class EmbeddingBag(_Table):
    """`functional.embedding_bag` as a layer."""

    def __init__(
        self, num_embeddings: int, embedding_dim: int, max_norm: float | None = None, norm_type: float = 2.0,
        scale_grad_by_freq: bool = False, mode: str = "mean", sparse: bool = False, _weight: Tensor | None = None,
        include_last_offset: bool = False, padding_idx: int | None = None, device: Device = None, dtype: DType = None,
    ) -> None:
        self._configure_(locals())
        self._add_weight_(_weight, False, device, dtype)

    @classmethod
    def from_pretrained(
        cls, embeddings: Tensor, freeze: bool = True, max_norm: float | None = None, norm_type: float = 2.0,
        scale_grad_by_freq: bool = False, mode: str = "mean", sparse: bool = False, include_last_offset: bool = False,
        padding_idx: int | None = None,
    ) -> Self:
        """One whose weight is a view of `embeddings`."""
        rows, columns = _table_shape(embeddings)
        layer = cls(num_embeddings=rows, embedding_dim=columns, _weight=embeddings, max_norm=max_norm, mode=mode,
                    norm_type=norm_type, scale_grad_by_freq=scale_grad_by_freq, sparse=sparse,
                    include_last_offset=include_last_offset, padding_idx=padding_idx)
        layer.weight.requires_grad = not freeze
        return layer

    def forward(self, input: Tensor, offsets: Tensor | None = None, per_sample_weights: Tensor | None = None) -> Tensor:
        return F.embedding_bag(input, self.weight, offsets, self.max_norm, self.norm_type, self.scale_grad_by_freq,
                               self.mode, self.sparse, per_sample_weights, self.include_last_offset, self.padding_idx)

    def extra_repr(self) -> str:
        return ", ".join([
            f"{self.num_embeddings}, {self.embedding_dim}",
            *changed_settings(self, max_norm=None, norm_type=2, scale_grad_by_freq=False), f"mode={self.mode!r}",
            *changed_settings(self, padding_idx=None),
        ])
