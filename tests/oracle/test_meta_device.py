"""The calls of `tables/` again, on the meta device.

A result has the dtypes and shapes that PyTorch gives on the CPU, and the strides that it gives there or on meta.
"""

import warnings
from operator import attrgetter

import pytest
import torch
from operands import Sample
from oracle import Op, _evaluate, _exists, _names_in
from test_tables import ENTRIES

import tinytensor as tt

LAYOUTS = "contiguous", "transposed", "broadcast"


def headers(result):
    if isinstance(result, tuple | list):
        return [header for item in result for header in headers(item)]
    if not isinstance(result, torch.Tensor | tt.Tensor):
        return []
    strides = [stride for size, stride in zip(result.shape, result.stride(), strict=True) if size > 1]
    return [((str(result.dtype).partition(".")[2], tuple(result.shape)), strides if result.numel() else [])]


def outcome(library, device, path, call, sample):
    """The headers of the result, or the exception."""
    text = f"(lambda *args, **keywords: (args, keywords))({call})"
    variables = sample.constants(library)
    for name, tensor in sample.operands(library, _names_in(text)).items():
        if device == "meta":
            whole = library.empty(len(tensor.untyped_storage()) // tensor.itemsize, dtype=tensor.dtype, device=device)
            tensor = whole.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())
        variables[name] = tensor
    try:
        with warnings.catch_warnings(action="ignore"), library.device(device):
            args, keywords = _evaluate(text, variables)
            return headers(attrgetter(path)(library)(*args, **keywords))
    except Exception as error:
        return error


def fault_of(entry, *call):
    ours, real = outcome(tt, "meta", *call), outcome(torch, "cpu", *call)
    if isinstance(ours, Exception):
        if isinstance(real, Exception) or isinstance(outcome(torch, "meta", *call), Exception):
            return None
        return None if isinstance(outcome(tt, "cpu", *call), Exception) else f"raised {ours!r}"
    if isinstance(real, Exception):  # which the values may have caused
        refused = [outcome(torch, "meta", *call), outcome(tt, "cpu", *call)]
        return f"did not raise {refused[1]!r}" if all(isinstance(each, Exception) for each in refused) else None
    if [header for header, _ in ours] != [header for header, _ in real]:
        return None if entry.differs and ours == outcome(tt, "cpu", *call) else f"gave {ours}, not {real}"
    if entry.strides and not entry.differs and ours != real and ours != (theirs := outcome(torch, "meta", *call)):
        return f"gave {ours}, not {theirs}"
    return None


@pytest.mark.parametrize(("entry", "name"), [each for each in ENTRIES if isinstance(each.values[0], Op)])
def test_same_as_pytorch_on_meta(entry, name):
    dtype = "float32" if "float32" in entry.dtypes else entry.dtypes[-1]
    paths = [path for path, form in ((name, "function"), (f"Tensor.{name}", "method"), (f"Tensor.{name}_", "in-place"))
             if form in entry.forms and _exists(path)]
    faults = []
    for path in dict.fromkeys(paths[:1] + paths[2:]):
        for call in entry.calls:
            for layout in [layout for layout in LAYOUTS if layout in entry.layouts] or entry.layouts[:1]:
                sample = Sample(dtype, layout, entry.shape, entry.positive, "int64", False, 2)
                if fault := fault_of(entry, path, call, sample):
                    faults.append(f"{path}({call}), {layout}: {fault}")
    assert not faults, "\n".join(faults[:4])
