"""Calls of every family, as source text, and operands of any size for them to use."""

import copy
import functools
import pickle
import tempfile

import numpy as np
from support import raw_bytes

import tinytensor as tt
from tinytensor._ops.sparse.header import parts_of

# Those that leave their operands as they are, and give the same result each time.
READING = {
    "join": [
        "tt.cat([a, b])", "tt.cat([a.t(), h, i], 1)", "tt.stack(parts)", "tt.cat(parts, 1)", "tt.hstack([a, b])",
        "tt.cat([a, array])", "a.roll((1, 2), (0, 1))",
    ],
    "copy": [
        "a.clone()", "a.t().contiguous()", "a.double()", "a.t().reshape(-1)", "a.flip(0)", "a.repeat(2, 1)", "a.tril()",
        "a.repeat_interleave(v % 3, 0)", "tt.diag(v)", "tt.nn.functional.pad(a, (1, 1))",
        "tt.nn.functional.pad(a[None], (1, 1), 'reflect')",
    ],
    "create": ["tt.ones_like(a)", "tt.arange(n * n)", "tt.linspace(0, 1, n * n)", "tt.tril_indices(n, n)"],
    "feed": ["tt.feed(array)", "tt.feed(parts)", "tt.tensor([[a, b], [b, a]])", "bytes(a)", "tt.equal(a, a)"],
    "elementwise": [
        "a + b", "a.t() * v", "h + i", "tt.lerp(a, b, 0.5)", "tt.where(m, a, b)", "i // 3", "a.exp()",
        "tt.addcmul(h, i, i, value=2)", "a.masked_fill(m, 0)", "tt.allclose(a, b)", "a.diff()",
    ],
    "reduce": [
        "a.sum()", "a.sum(0)", "i.sum(1, dtype=tt.half)", "z.sum(0)", "z.prod(0)", "a.mean(1)", "a.max(0)",
        "a.argmin()", "a.aminmax()", "m.any()", "tt.var_mean(a, 0)", "a.norm(3)", "a.logsumexp(1)", "a.nanmean()",
        "a.softmax(1)", "h.log_softmax(0)",
    ],
    "order": [
        "a.sort()", "a.topk(3)", "a.view(-1).topk(3)", "a.median()", "a.kthvalue(2, 0)", "a.quantile(0.3, 1)",
        "tt.searchsorted(a, b, sorter=i)", "tt.bucketize(a, v)", "tt.isin(i, v)",
    ],
    "count": [
        "a.cumsum(0)", "h.cummax(1)", "i.unique(return_inverse=True, return_counts=True)", "i.unique(dim=0)",
        "i.unique_consecutive(return_inverse=True)", "i.view(-1).bincount(a.view(-1))", "a.histc()",
    ],
    "index": [
        "a[v]", "a[i, i]", "a[m]", "a.t()[m]", "m.nonzero()", "a.gather(1, i)", "a.index_select(1, v)", "a.take(i)",
        "a.take_along_dim(i, 0)", "a.masked_select(m)", "a.scatter_add(0, i, b)", "a.index_add(0, v, b, alpha=2)",
    ],
    "product": ["a @ b[:, :4]", "i @ i[:, :4]", "h @ h[:4].t()", "z @ z[:, :4]", "tt.einsum('ij,ij->i', a, b)"],
    "layer": [
        "F.linear(a[:4], b, a[0])", "F.conv1d(a, b[:4, :, None].expand(-1, -1, 2), a[0, :4])", "F.max_pool1d(h, 3)",
        "F.conv_transpose2d(a[None], b[None, None, :2, :2], stride=2)", "F.max_pool2d(a[None], 2, return_indices=True)",
        "F.scaled_dot_product_attention(a[:4], b, b, m[:4])", "F.layer_norm(a, [n], b[0], b[1])",
        "F.batch_norm(a, b[0], b[1])", "F.avg_pool2d(h[None], 2)", "F.interpolate(a[None], 7, mode='linear')",
        "F.grid_sample(a[None, None], b[None, :, :, None].expand(-1, -1, -1, 2), align_corners=True)",
        "tt.fft.fft(z, 64)", "a[..., None, None].expand(-1, -1, 2, 2).det()",
    ],
    "long tail": [
        "a.lgamma()", "h.xlogy(a)", "F.mish(h)", "i.gcd(i.t())", "F.cross_entropy(a, v)",
        "F.huber_loss(a, b)", "i.mode()", "a.histogram(9)", "a.logcumsumexp(1)", "F.unfold(a[None], 2)",
        "F.pdist(a[:, :4])", "F.embedding_bag(i[:, :4], a)",
    ],
    "numpy": ["tt.fft.rfft(a, 37)", "tt.linalg.norm(a)", "np.sin(a)", "np.add.outer(b[0, :8], a)"],
    "batch": [
        "tt.collate([{'x': a, 'y': (i, 1)}, {'x': b, 'y': (i, 2)}])", "tt.pad_stack([a, b[1:]])", "tt.pack(parts)",
        "tt.nn.utils.rnn.pad_sequence(parts)",
    ],
    "persist": [
        "pickle.loads(pickle.dumps(a.t()[1:]))", "copy.deepcopy(a)", "tt.from_dlpack(a, copy=True)",
        "a.new(a.untyped_storage().clone())[:n * n]", "saved_and_loaded(a)",
    ],
}
WRITING = {
    "join": ["tt.cat([a[::2], b[1::2]], out=out)", "tt.cat([a, b], out=empty)", "tt.stack([a, b], out=small)"],
    "copy": [
        "out.copy_(h)", "a.copy_(a.t())", "out.fill_(2)", "out.triu_()", "tt.feed(array, out=small)",
        "tt.ones(n, n, out=empty)", "out.untyped_storage().copy_(a.untyped_storage())",
        "out.untyped_storage().fill_(0)",
    ],
    "elementwise": [
        "a.add_(a.t())", "tt.mul(h, i, out=out)", "tt.add(h, i, out=empty)", "i.remainder_(i.t() + 1)",
        "tt.floor_divide(i, 2, out=empty)",
    ],
    "reduce": ["tt.sum(a, 0, out=small)", "tt.sort(a, out=(small, i))", "a.cumsum_(0)", "h.cumsum_(1)"],
    "index": [
        "a.__setitem__(m, 0)", "a.__setitem__((i, i), a)", "a.index_copy_(0, v, b)", "a.index_fill_(1, v, 0)",
        "h.index_put_((v,), h, accumulate=True)", "a.masked_scatter_(m, b)", "tt.gather(a, 0, i, out=empty)",
        "a.scatter_reduce_(0, i, b, 'mean')", "h.scatter_reduce_(0, i, h, 'amax', include_self=False)",
        "a.scatter_reduce_(0, i[:1], b, 'mean')",
    ],
    "product": ["out[:, :4].addmm_(a, b[:, :4])"],
    "random": [
        "out.uniform_()", "h.normal_()", "tt.randint_like(i, 5)", "tt.randperm(n * n)", "tt.bernoulli(a / 2)",
        "tt.multinomial(a, 2)", "tt.normal(a, b)", "tt.nn.init.normal_(out)", "tt.nn.init.uniform_(h)",
    ],
    "batch": ["deque.append(a)", "deque.extend(i[None])", "tt.collate([(a, i), (b, i)], out=batch)"],
}


def listed(*tables):
    return [call for table in tables for calls in table.values() for call in calls]


def saved_and_loaded(tensor):
    with tempfile.TemporaryDirectory() as folder:
        tt.save({"x": tensor}, f"{folder}/x.npz")
        return tt.load(f"{folder}/x.npz")


@functools.cache
def originals(n):
    generator = tt.Generator().manual_seed(n)
    a, b = tt.rand(2, n, n, generator=generator) + 0.5
    i = tt.randint(n, (n, n), generator=generator)
    return {
        "a": a, "b": b, "h": a.half(), "z": tt.complex(a, b), "i": i, "v": i[0], "m": a > b, "out": tt.zeros(n, n),
        "small": tt.ones(1), "empty": tt.empty(0), "array": a.numpy(), "beyond": i + n,
    }


class Operands(dict):
    """One call, `run`, with fresh values for the names in it. The square ones are `n` by `n`."""

    def __init__(self, n, call):
        super().__init__(
            n=n, tt=tt, F=tt.nn.functional, np=np, copy=copy, pickle=pickle, saved_and_loaded=saved_and_loaded
        )
        self.call, self.source = call, originals(n)
        self.run = eval(f"lambda: ({call})", self)
        self.names = [name for name in self.run.__code__.co_names if name in (*self.source, "parts", "deque", "batch")]
        self.renew()

    def renew(self):
        a = self.source["a"]
        for name in self.names:
            if name == "parts":
                self[name] = [a.clone(), a + 1, a + 2]
            elif name == "deque":
                self[name] = tt.TensorDeque(maxlen=2)
                self[name].append(a)
                self[name].append(a)  # the next one needs a new buffer
            elif name == "batch":
                self[name] = [a[None].clone(), self.source["i"][None].clone()]
            else:
                self[name] = self.source[name].copy() if name == "array" else self.source[name].clone()

    def tensors(self):
        return leaves([self[name].view() if name == "deque" else self[name] for name in self.names])


def leaves(value):
    if isinstance(value, dict):
        return leaves(list(value.values()))
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in leaves(item)]
    if isinstance(value, tt.Tensor) and (parts := parts_of(value)):
        return [*parts.indices, parts.values]
    return [value] if isinstance(value, tt.Tensor) else []


def contents(value):
    """Something to compare with `==`."""
    return [(tensor.shape, tensor.dtype, raw_bytes(tensor)) for tensor in leaves(value)] or value
