"""Exports a model with PyTorch, and compares what the file gives here with what the model gives there."""

import io
import warnings

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

import tinytensor as tt


class Function(torch.nn.Module):
    def __init__(self, function, **members):
        super().__init__()
        self.function = function
        for name, member in members.items():
            setattr(self, name, member)

    def forward(self, *args):
        return self.function(*args)


def exported(model, *args, core=False, **options):
    """The bytes of a file. With `core`, it has only the operators of core ATen."""
    model = model if isinstance(model, torch.nn.Module) else Function(model)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.export.export(model, tree_map_only(torch.Tensor, torch.clone, args), **options)
        torch.export.save(program.run_decompositions() if core else program, file := io.BytesIO())
    return file.getvalue()


def loaded(data, **options):
    return tt.export.load(io.BytesIO(data)).module(**options)


def ours(tree):
    return tree_map_only(torch.Tensor, lambda tensor: tt.from_dlpack(tensor.detach().clone()), tree)


def leaves_of(result):
    if isinstance(result, dict | tuple | list):
        return [leaf for item in (result.values() if isinstance(result, dict) else result) for leaf in leaves_of(item)]
    return [torch.from_dlpack(result) if isinstance(result, tt.Tensor) else result]


def assert_same(got, expected, tolerance=1e-4):
    assert tree_leaves(expected)
    torch.testing.assert_close(leaves_of(got), leaves_of(expected), rtol=tolerance, atol=tolerance, equal_nan=True)


def assert_agrees(module, model, *args, tolerance=1e-4, **keywords):
    got = module(*ours(args), **ours(keywords))
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        assert_same(got, model(*args, **keywords), tolerance)
    return got
