"""Every public operation is compared with PyTorch in some table, or else tested by a file that is named here."""

import re
from pathlib import Path
from runpy import run_path

import pytest

import tinytensor as tt

TESTS = Path(__file__).parents[1]
ELSEWHERE = {
    "ecosystem/test_user_cython.py": "get_include",
    "core/test_allocator.py": "empty_cache memory_stats set_cache_limit",
    "core/test_objects.py": "Tensor.sizes",
    "core/test_subclasses.py": "Tensor.as_subclass",
    "serialization/test_files.py": "load save",
    "freezing/test_freezing.py": "freeze quantize weight_format",
    "kernels/parallel/test_pool.py": "get_num_threads set_flush_denormal",
    "batching/test_collate.py": "collate uncollate",
    "batching/test_deque.py": "TensorDeque",
    "ops/creation/test_feed.py": "feed",
    "batching/test_ragged.py": "pack pad_stack unpack",
    "oracle/test_with_pytorch.py": "memory_format set_printoptions",
    "ops/random/test_distributions.py": "Tensor.cauchy_ Tensor.exponential_ Tensor.geometric_ Tensor.log_normal_ "
                                        "Tensor.random_ poisson seed initial_seed get_rng_state set_rng_state",
    "ops/runtime/test_absent.py": "enable_grad set_grad_enabled is_grad_enabled is_inference Tensor.is_inference "
                                  "Tensor.cuda is_inference_mode_enabled Tensor.share_memory_ "
                                  "get_num_interop_threads set_num_interop_threads "
                                  "is_deterministic_algorithms_warn_only_enabled",
    "oracle/test_sparse.py": "sparse_coo_tensor sparse_compressed_tensor sparse_csr_tensor sparse_csc_tensor "
                             "sparse_bsr_tensor sparse_bsc_tensor Tensor.to_sparse Tensor.to_sparse_csr "
                             "Tensor.to_sparse_csc Tensor.to_sparse_bsr Tensor.to_sparse_bsc Tensor.coalesce "
                             "Tensor.is_coalesced Tensor.crow_indices Tensor.col_indices Tensor.ccol_indices "
                             "Tensor.row_indices Tensor.storage TypedStorage",
    "ecosystem/test_images.py": "Tensor.to_numpy",
    "array_api/test_array_api.py": "Tensor.to_device",
}


def names_in(text):
    """Each under its namespace: `linalg.norm` is neither `norm` nor `Tensor.norm`."""
    text = re.sub(r"\bF\.", "torch.nn.functional.", text)
    functions = re.findall(r"\btorch\.((?:linalg\.|fft\.|special\.|signal\.windows\.|nn\.functional\.)?\w+)", text)
    return functions + [f"Tensor.{name}" for name in re.findall(r"\.(\w+)", re.sub(r"\btorch(\.\w+)+", "", text))]


def names_of(entry):
    if hasattr(entry, "text"):
        return names_in(entry.text)
    spellings = {"function": "{}", "out": "{}", "method": "Tensor.{}", "in-place": "Tensor.{}_"}
    forms = [spellings[form] for form in entry.forms if form in spellings]
    return [form.format(name) for name in entry.names.split() for form in forms] + names_in(" ".join(entry.calls))


def test_equal_names_in_different_namespaces_differ():
    assert names_in("torch.linalg.norm(x).det(); F.relu(x)") == ["linalg.norm", "nn.functional.relu", "Tensor.det"]


def public_operations():
    for owner in (tt, tt.Tensor, tt.linalg, tt.fft, tt.special, tt.signal.windows, tt.nn.functional):
        for name in getattr(owner, "__all__", dir(owner)):
            if not name.startswith("_") and callable(getattr(owner, name)):
                yield f"{owner.__name__}.{name}".removeprefix("tinytensor.")


def test_every_operation_is_in_a_table_or_listed():
    tables = [run_path(str(path))["TABLE"] for path in TESTS.glob("oracle/tables/*.py")]
    tabled = {word for table in tables for entry in table for word in names_of(entry)}
    assert sorted(set(public_operations()) - tabled - set(" ".join(ELSEWHERE.values()).split())) == []


@pytest.mark.parametrize("path", ELSEWHERE)
def test_a_listed_file_uses_its_operations(path):
    words = set(re.findall(r"\w+", (TESTS / path).read_text()))
    assert {name.rpartition(".")[2] for name in ELSEWHERE[path].split()} <= words
