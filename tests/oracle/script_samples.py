"""Modules for PyTorch to script. `write_samples` wrote those of tests/graph."""

import enum
import io
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn


class Colour(enum.Enum):
    RED = "r"
    GREEN = "g"


class Span(NamedTuple):
    start: int
    values: Tensor


class Tally:
    def __init__(self, total: int):
        self.total, self.depth = total, 0

    @property
    def twice(self) -> int:
        return 2 * self.total

    def __lt__(self, other: "Tally") -> bool:
        return self.total < other.total

    def __enter__(self) -> int:
        self.depth += 1
        return self.depth

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self.depth -= 1


class Layer(nn.Module):
    def forward(self, input: Tensor) -> Tensor:
        pass


class Restored(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = 3.0

    @torch.jit.export
    def __getstate__(self) -> tuple[float, bool]:
        return self.scale, self.training

    @torch.jit.export
    def __setstate__(self, state: tuple[float, bool]) -> None:
        self.scale, self.training = state[0] + 1, state[1]

    def forward(self, input: Tensor) -> Tensor:
        return input * self.scale


def doubled(module, inputs: tuple[Tensor]) -> tuple[Tensor]:
    return (inputs[0] * 2,)


def shifted(module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
    return output + inputs[0].sum()


class Language(nn.Module):
    """A method for each part of the language."""

    WIDTH: torch.jit.Final[int] = 3
    history: list[int]
    table: dict[str, Tensor]
    last: Tensor | None
    span: Span

    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleDict({"0": nn.Linear(3, 3), "relu": nn.ReLU(), "restored": Restored()})
        self.hooked = nn.Tanh()
        self.hooked.register_forward_pre_hook(doubled)
        self.hooked.register_forward_hook(shifted)
        self.norm, self.drop = nn.BatchNorm1d(3), nn.Dropout(1.0)
        self.history, self.table, self.last = [1], {"one": torch.ones(2)}, None
        self.colour, self.tally, self.span, self.gain = Colour.GREEN, Tally(5), Span(1, torch.zeros(1)), 1.0

    def forward(self, x: Tensor, scale: float = 2.0, bias: Tensor | None = None) -> Tensor:
        for layer in self.layers.values():
            x = layer(x)
        x = self.drop(self.norm(self.hooked(x))) * scale * self.gain
        return x if bias is None else x + bias

    @torch.jit.export
    def remember(self, x: Tensor, n: int):
        before, self.last = self.last, x
        self.history.append(n)
        self.table[str(n)] = x * self.WIDTH
        self.tally.total += n
        return before, self.history, self.table, self.tally.twice, self.span.start

    @torch.jit.export
    def loops(self, n: int):
        found: list[int] = []
        a, b = 0, 1
        for i in range(n, -3, -2):
            if i % 3 == 0:
                continue
            while True:
                a, b = b, a + b
                if b % 2 == 0:
                    break
            if b > 100:
                return found, -1
            found += [b, i]
        return [k * v for k, v in enumerate(found)], a

    @torch.jit.export
    def containers(self, items: list[int], pairs: dict[str, float]):
        items.insert(0, 7)
        items.extend(sorted(items)[1:] * 2)
        items.sort(reverse=True)
        items.remove(7)
        del items[0]
        items[-1] = items.pop() + items.count(2)
        pairs.update({"é": 0.5})
        pairs.setdefault("z", 1.5)
        whole = 1, "two", 3.0
        tallies = [Tally(each) for each in items]
        tallies.sort()
        return (items[::-1], pairs.copy(), pairs.popitem(), pairs.get("q"), pairs.pop("q", 2.0), "a" in pairs,
                list(pairs.items()), whole[1:], [each.total for each in tallies], str(items) + str(pairs) + str(whole))

    @torch.jit.export
    def kinds(self, value: int | str | list[Tensor] | None, span: Span, colour: Colour):
        kind = "none"
        if isinstance(value, int):
            kind = f"int {value + 1}"
        elif torch.jit.isinstance(value, list[Tensor]):
            kind = f"{len(value)} tensors"
        elif value is not None:
            kind = "text"
        return kind, Span(span.start + 1, -span.values), colour == self.colour, colour.name, Colour.RED.value

    @torch.jit.export
    def tensors(self, x: Tensor, dtype: torch.dtype):
        nothing: list[int] = []
        numbers: list[list[float]] = x.tolist()
        sizes = list(x.shape)
        sizes.append(1)
        y = x.clone()
        y[0, 1:] = 5
        y[y > 4] += 1
        y[:, torch.tensor([0])] = 2.0
        return (x.to(dtype), x.to(x.device, torch.int32), x.to(y.double()), x.to("cpu"), x.softmax(1, torch.float64),
                x.dtype, x.device.type, torch.zeros(sizes, dtype=dtype), x.size() == [2, 3], x.chunk(2) + [y], numbers,
                torch.tensor(nothing), x[..., None].sum([0]), x[0, 0].item(), int(y[0, 0]), 2 ** x, 1 - x, x // 2,
                x.max(0), torch.where(x > 0), torch.arange(x.size(1) / 2),
                x[None, None].contiguous(memory_format=torch.channels_last))

    @torch.jit.export
    def managed(self, x: Tensor, fails: bool):
        with self.tally as depth, torch.no_grad():
            if fails:
                raise ValueError(f"at depth {depth}")
            future = torch.jit.fork(self.hooked, x)
        return torch.jit.wait(future), self.tally.depth

    @torch.jit.export
    def chosen(self, x: Tensor, name: str):
        layer: Layer = self.layers[name]
        return layer.forward(x)


def language():
    torch.manual_seed(0)
    torch.jit.script(Tally)
    torch.jit.interface(Layer)
    return torch.jit.script(Language().eval())


def store(module, path):
    """Without the records for debugging, which have the paths of the source."""
    saved = io.BytesIO(module.save_to_buffer(_extra_files={"note.txt": "kept"}))
    with zipfile.ZipFile(saved) as whole, zipfile.ZipFile(path, "w") as stored:
        for member in whole.infolist():
            if not member.filename.endswith("debug_pkl"):
                stored.writestr(member.filename, whole.read(member), member.compress_type)


def write_samples():
    folder = Path(__file__).parent.parent / "graph" / "stored"
    store(language(), folder / "language.jit")
    layers = nn.Conv2d(3, 32, 3), nn.BatchNorm2d(32), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten()
    traced = torch.jit.trace(nn.Sequential(*layers, nn.Linear(32, 32), nn.GELU()).eval(), torch.ones(1, 3, 4, 4))
    store(traced, folder / "traced.jit")
    store(torch.jit.freeze(traced), folder / "frozen.jit")
    x = torch.arange(150.0).view(2, 3, 5, 5).sin()
    inputs = {"language": x[0, 0, :3, :3], "traced": x, "frozen": x}
    torch.save({name: torch.jit.load(folder / f"{name}.jit")(each).detach() for name, each in inputs.items()},
               folder / "results.pt")
