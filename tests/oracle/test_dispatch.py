"""What a handler gets, and what a meta tensor gives."""

import operator

import pytest
import torch

import tinytensor as tt

BINARY = "+", "-", "*", "/", "//", "%", "**", "&", "|", "^", "<<", ">>"
HANDED_OVER = [
    *(form.format(sign) for sign in BINARY for form in ("x {} 2", "2 {} x", "p {} x")),
    *(f"operator.i{name}(x, 2)" for name in "add sub mul floordiv mod pow and or xor lshift rshift".split()),
    *(f"x {sign} 2" for sign in ("<", "<=", "==", "!=", ">", ">=")),
    *(f"x.{name}" for name in "shape dtype ndim device layout T mT H mH data real requires_grad grad is_meta".split()),
    "p @ x", "-x", "+x", "~x", "abs(x)", "len(x)", "bool(s)", "int(s)", "float(s)", "operator.index(s)", "repr(x)",
    "f'{s}'", "hash(x)", "1 in x", "reversed(x)", "x[0]", "p[s]", "p[0, [s]]", "operator.setitem(p, 0, s)", "x == None",
    "setattr(x, 'data', p)", "x.new_zeros(2)", "T.tensor(x)", "T.as_tensor(x)", "p.view(s, 4)", "p.to(x)", "x.size()",
    "x.as_subclass(T.Tensor)", "x.set_(p)", "p.copy_(x)", "T.is_tensor(x)", "T.add(p, p, out=x)",
    "T.cat([p, x], dim=1)", "T.einsum('ij,jk', p, x)", "x.requires_grad_(False)",
    "T.broadcast_tensors(p, x)", "x.max(0)", "x.split(1, dim=0)", "x.tolist()", "T.full((2,), s)", "T.zeros_like(x)",
    "T.nn.functional.relu(x, inplace=False)", "T.nn.functional.linear(p, weight=x)",
]


def kinds(value):
    return [kinds(item) for item in value] if isinstance(value, tuple | list) else type(value).__name__


def handed_over(library, source):
    seen = []

    class Watched(library.Tensor):
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            name = func.__self__.__name__ if func.__name__ in ("__get__", "__set__") else func.__name__
            keywords = sorted({*(kwargs or {})} - {"tensor_contents"})  # PyTorch's `__repr__` adds that
            seen.append((name.replace("__rdiv__", "__rtruediv__"), kinds(args), keywords))
            return super().__torch_function__(func, types, args, kwargs)

    plain = library.ones(2, 2, dtype=library.int64)
    names = {"x": plain.clone().as_subclass(Watched), "s": library.tensor(1).as_subclass(Watched), "p": plain}
    return kinds(eval(source, {"T": library, "operator": operator, **names})), seen


@pytest.mark.filterwarnings("ignore:torch.asarray|To copy construct")
@pytest.mark.parametrize("source", HANDED_OVER)
def test_a_handler_gets_what_it_does_in_pytorch(source):
    assert handed_over(tt, source) == handed_over(torch, source)


def test_each_library_leaves_the_others_tensors_to_it():
    assert tt.add(tt.ones(1), tt.cat([torch.ones(1)])).tolist() == tt.exp(torch.zeros(1)).add(1).tolist() == [2]
    with pytest.raises(TypeError):
        torch.exp(tt.ones(1))


# Terabytes each, so that no call can have taken memory or time in proportion.
ON_META = """
T.zeros(size=(N, M), device=D); T.full((N, M), 1, device=D); T.eye(N, M, device=D); T.rand(N, M, device=D)
T.arange(N * M, device=D); T.arange(0.5, N * M, 3, device=D); T.linspace(0, 1, N * M, device=D)
T.randperm(N * M, device=D); T.randint(9, (N, M), device=D); T.randint(3, 9, (N, M), device=D)
T.empty_strided((N, M), (1, 2 * N), device=D); T.hann_window(N * M, device=D); T.tril_indices(N, M, -5, device=D)
T.triu_indices(N, M, 7, device=D); T.empty(N, 3, M, 5, memory_format=T.channels_last, device=D); T.zeros_like(x.T)
T.randn_like(x); x.new_ones(M, 7); x.new_full((3, N), 2, dtype=T.int8); T.tensor([1, 2], device=D); T.ones(2, 3).T.to(D)
T.as_tensor(x); x.new_empty_strided((N, 2), (1, N)); x.T; x[5:, ::2]; x[None, ..., 3]; x.view(-1); x.T.reshape(-1)
x.T.contiguous(); x.T.clone(); x.T.half(); x.expand(3, N, M); x.split(N // 2); x.unfold(1, 3, 2); x.diagonal()
x.as_strided((3, 3), (M, 2), 7); x.view(T.int16); x.to(i); x.resize_(M, N + 1)
x[None, None].to(memory_format=T.channels_last); x.unflatten(0, (2, -1)).flatten(1); x.T.flatten(); x + x; x.T * 2
2 / x; x // x; i % i; x > 0; -x; ~i; x.T.exp(); x + x[0]; x[:, :1] + x[:1]; i * 0.5; x ** 2; x + T.tensor(2)
x.add_(x[0]); x.clamp(0, 1); T.where(x > 0, x, 0); x.masked_fill(x > 0, 1); F.gelu(x); F.relu(x, inplace=True)
x.fill_(1); T.exp(x, out=x.new_empty(0)); x.copy_(x[0]); x.zero_(); x.normal_(); F.dropout(x); x.lerp(x, 0.5); x.isnan()
x.sum(); x.sum(0); x.mean(1, True); x.max(1); x.argmax(); x.var(0); x.norm(dim=1); x.logsumexp(0); x.any(0); i.cumsum(0)
x.softmax(1); x.sort(); x.topk(70); F.layer_norm(x, [M]); F.normalize(x); x.tril(); x.flip(0); x.roll(3, 1)
T.cat([x, x[:7]]); T.cat([x, x.half()], -1); T.cat([x.new_empty(0), x], 1); T.stack([x, x, x], 1); T.hstack([x, x])
x.repeat(2, 1, 3); x.tile(5); x.repeat_interleave(3, 1); T.diag(i); T.diag_embed(x); T.diff(x); F.pad(x, (1, -2))
F.one_hot(i, 77); x @ x.T; x[None] @ x[0]; T.bmm(x[None], x.T[None]); F.linear(x, x, x[:, 0]); T.addmm(x[:, 0], x, x.T)
T.outer(x[0], x[:, 0]); T.einsum("ij,kj->ki", x, x).contiguous(); T.tensordot(x, x.T, 1); T.kron(x[:9], x[:9])
F.embedding(i, x); x.index_select(0, i); x.gather(1, i[:, None]); x[i]; x[i, i]; x[:, [0, 5]]
x.scatter(1, i[:, None], 1); F.cross_entropy(x, i)
F.scaled_dot_product_attention(x[None], x[None], x[None], is_causal=True)
F.scaled_dot_product_attention(x.view(1, 64, -1, M), x.view(1, 8, -1, M), x.view(1, 8, -1, M), enable_gqa=True)
F.embedding(i, x, N - 1); F.embedding_bag(i, x, i[:9]); x.take_along_dim(i); x.__setitem__(x > 0, 1) or x
x[i, 5:, None]; F.conv2d(v, x.new_empty(4096, 256, 3, 3), x[0, :4096], 2, 1, groups=4)
F.conv1d(x, x[:7, None].mT.expand(7, M, N).mT[..., :5]); F.conv_transpose2d(v, x.new_empty(1024, 9, 4, 4), stride=2)
F.max_pool2d(v, 3, 2, 1); F.avg_pool1d(x, 7); F.max_pool1d(x.view(1, -1), 2, return_indices=True)
F.adaptive_avg_pool2d(v, (7, None)); F.adaptive_max_pool2d(v[0], 5); F.group_norm(v, 32)
F.batch_norm(v, None, None, training=True); F.instance_norm(v); F.local_response_norm(v, 5)
F.interpolate(v, scale_factor=2.5, mode="bicubic"); F.pad(v, (1, 2, 3, 4), "reflect"); F.pixel_shuffle(v, 2)
F.unfold(v, 3); F.grid_sample(v, x.new_empty(1024, N, 9, 2), align_corners=True); F.glu(x); T.fft.rfft(x, N)
T.linalg.qr(x).R.contiguous(); F.max_pool2d(v.contiguous(memory_format=T.channels_last), 2)
F.conv2d(v.to(memory_format=T.channels_last), v[:5, :, :3, :3])
""".strip().replace("\n", "; ").split("; ")
REFUSED_ON_META = [
    "x + x.T", "x.add_(x[None])", "x @ x", "x.sum(2)", "T.cat([x, x.T])", "T.stack([x, x[1:]])", "x.view(7)", "x[N]",
    "i.add_(0.5)", "x + T.ones(M)", "F.linear(x, x.T)", "x.topk(M + 1)", "x.expand(3, 3)", "x.__setitem__(0, x[:, 0])",
    "T.zeros(N, -1, device=D)", "x.item()", "x.copy_(x.T)",
    "F.conv2d(v, v[:, :7, :3, :3])", "F.conv2d(v[:, :, :2], v[:, :, :3, :3])", "F.group_norm(v, 7)", "x[i, i[1:]]",
    "F.max_pool2d(v, 800)", "F.embedding(i, x, N)", "F.pad(v, (1024, 0, 0, 0), 'reflect')",
]


def on_meta(library, source):
    N, M = 1 << 20, 3 << 18
    names = {"T": library, "F": library.nn.functional, "N": N, "M": M, "D": "meta"}
    names |= {"x": library.empty(N, M, device="meta"), "i": library.empty(N, dtype=library.int64, device="meta")}
    names["v"] = library.empty(1024, 1024, 768, 1024, device="meta")
    return headers(eval(source, names))


def headers(result):
    if isinstance(result, tuple):
        return [headers(item) for item in result]
    strides = [stride for size, stride in zip(result.shape, result.stride(), strict=True) if size > 1]
    return result.is_meta, str(result.dtype).partition(".")[2], tuple(result.shape), strides, result.storage_offset()


@pytest.mark.parametrize("source", ON_META)
def test_a_meta_result_is_pytorchs(source):
    assert on_meta(tt, source) == on_meta(torch, source)


@pytest.mark.parametrize("source", REFUSED_ON_META)
@pytest.mark.parametrize("library", [tt, torch])
def test_a_misfit_is_refused_on_meta(library, source):
    with pytest.raises((RuntimeError, IndexError, AssertionError)):
        on_meta(library, source)
