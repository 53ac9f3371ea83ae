"""Users have files like those in stored/, so they must load for good. Running this file writes any that is missing."""

import pickle
from pathlib import Path

import pytest

import tinytensor as tt

STORED = Path(__file__).parent / "stored"
FORMATS = {"int8": "int8", "int4": "int4", "qint8": "qint8", "view": "int8", "exact": "bfloat16", "plain": "float64",
           "bias": None}


@pytest.mark.parametrize("name", ["quantized.pt", "quantized.safetensors", "weights.pickle"])
def test_a_stored_file_loads(name):
    loaded = pickle.loads((STORED / name).read_bytes()) if name.endswith("pickle") else tt.load(STORED / name)
    assert {key: tt.weight_format(tensor) for key, tensor in loaded.items()} == FORMATS
    assert loaded["view"].untyped_storage() is loaded["int8"].untyped_storage()
    tt.testing.assert_close(dict(loaded), tt.load(STORED / "values.safetensors"), rtol=0, atol=1e-6)


def test_stored_filters_load():
    loaded, values = tt.load(STORED / "filters.safetensors"), tt.load(STORED / "filter-values.safetensors")
    assert [tt.weight_format(loaded[key]) for key in ("int8", "exact")] == ["int8", "float32"]
    tt.testing.assert_close(dict(loaded), values, rtol=0, atol=0)


def sample_filters():
    from tinytensor._dispatch.blanks import view_on
    from tinytensor._engine.filters import PackedFilters
    from tinytensor._freezing.values import Form, FrozenValues

    tt.manual_seed(0)
    weight = tt.randn(2, 3, 2, 4)
    layout = tuple(weight.shape), weight.stride()
    forms = {"int8": Form(PackedFilters(weight, "int8"), *layout), "exact": Form(PackedFilters(weight), *layout)}
    return {key: view_on(FrozenValues(form).new_storage(), tt.float32, 0, *layout) for key, form in forms.items()}


def sample():
    from tinytensor._dispatch.blanks import view_on
    from tinytensor._engine.packed import PackedMatrix
    from tinytensor._freezing.values import Form, FrozenValues

    def frozen(data, shape):
        storage = FrozenValues(Form(data, shape, (shape[1], 1))).new_storage()
        return view_on(storage, data.dtype, 0, shape, (shape[1], 1))

    tt.manual_seed(0)
    weights = {name: frozen(PackedMatrix(tt.randn(2, 110), name), (2, 110)) for name in ("int8", "int4", "qint8")}
    return weights | {
        "view": weights["int8"][1:, 3:9].T, "exact": frozen(PackedMatrix(tt.randn(2, 3).bfloat16()), (2, 3)),
        "plain": frozen(tt.randn(1, 2).double(), (1, 2)), "bias": tt.randn(2),
    }


if __name__ == "__main__":
    STORED.mkdir(exist_ok=True)
    state, filters = sample(), sample_filters()
    for name, write in {
        "quantized.pt": lambda path: tt.save(state, path),
        "quantized.safetensors": lambda path: tt.save(state, path),
        "weights.pickle": lambda path: path.write_bytes(pickle.dumps(state, 4)),
        "values.safetensors": lambda path: tt.save({key: tensor.clone() for key, tensor in state.items()}, path),
        "filters.safetensors": lambda path: tt.save(filters, path),
        "filter-values.safetensors": lambda path: tt.save({key: each.clone() for key, each in filters.items()}, path),
    }.items():
        if not (STORED / name).exists():
            write(STORED / name)
