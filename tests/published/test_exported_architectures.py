"""Architectures of `transformers`, tiny and with random weights, run from `.pt2` files at other shapes."""

import os
import sys
import warnings
from pathlib import Path

import pytest

import tinytensor as tt

pytestmark = pytest.mark.skipif(not os.environ.get("TINYTENSOR_DOWNLOADS"), reason="set TINYTENSOR_DOWNLOADS=1")

SMALL = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
TEXT = SMALL | {"vocab_size": 60, "pad_token_id": 0}
DECODER = TEXT | {"num_key_value_heads": 2, "head_dim": 8}
IMAGE = SMALL | {"image_size": 32, "patch_size": 8}
SOUND = TEXT | {"conv_dim": (8, 8), "conv_stride": (4, 2), "conv_kernel": (8, 3), "num_conv_pos_embeddings": 8,
                "num_conv_pos_embedding_groups": 2}
PAIR = {"vocab_size": 60, "d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "encoder_attention_heads": 4,
        "decoder_attention_heads": 4, "encoder_ffn_dim": 48, "decoder_ffn_dim": 48}
# The kind of input, and the configuration
ARCHITECTURES = {
    **dict.fromkeys(["bert", "roberta", "electra", "mpnet", "deberta-v2", "roformer", "gpt_neox", "falcon", "phi"],
                    ("text", TEXT)),
    **dict.fromkeys(["llama", "qwen3", "gemma2", "olmo2"], ("text", DECODER)),
    "mistral": ("text", DECODER | {"sliding_window": 4}),
    "mixtral": ("text", DECODER | {"num_local_experts": 4, "experts_implementation": "batched_mm"}),
    "albert": ("text", TEXT | {"embedding_size": 16}),
    "modernbert": ("text", TEXT | {"local_attention": 4}),
    "distilbert": ("text", {"vocab_size": 60, "dim": 32, "hidden_dim": 48, "n_layers": 2, "n_heads": 4}),
    "gpt2": ("text", {"vocab_size": 60, "n_embd": 32, "n_layer": 2, "n_head": 4}),
    "bloom": ("text", {"vocab_size": 60, "hidden_size": 32, "n_layer": 2, "n_head": 4}),
    "t5": ("pair", {"vocab_size": 60, "d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 2, "num_heads": 4}),
    "bart": ("pair", PAIR),
    **dict.fromkeys(["vit", "beit", "clip_vision_model", "siglip_vision_model", "dinov2"], ("batch", IMAGE)),
    "swin": ("batch", {"image_size": 32, "embed_dim": 8, "depths": [2, 2], "num_heads": [2, 2], "window_size": 4}),
    "resnet": ("image", {"embedding_size": 8, "hidden_sizes": [16, 32], "depths": [1, 1]}),
    "convnext": ("image", {"num_stages": 2, "hidden_sizes": [8, 16], "depths": [1, 1]}),
    "mobilenet_v2": ("batch", {"depth_multiplier": 0.25}),
    "wav2vec2": ("sound", SOUND),
}


def inputs_of(kind, batch, length):
    import torch

    if kind == "sound":
        return {"input_values": torch.randn(batch, 40 * length)}
    if kind in ("batch", "image"):
        side = 32 if kind == "batch" else 16 * length
        return {"pixel_values": torch.randn(batch, 3, side, side)}
    mask = (torch.arange(length) < length - torch.arange(batch)[:, None]).long()
    inputs = {"input_ids": torch.randint(3, 60, (batch, length)) * mask, "attention_mask": mask}
    return inputs | {"decoder_input_ids": torch.randint(3, 60, (batch, length - 2))} if kind == "pair" else inputs


@pytest.mark.parametrize(("name", "core"), [*((name, False) for name in ARCHITECTURES),
                                            *((name, True) for name in ("bert", "llama", "t5", "resnet", "wav2vec2"))])
def test_an_exported_architecture_gives_pytorchs_result(name, core, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "oracle")
    for library in "torchvision", "torchaudio":  # their compiled halves do not load on PyTorch's CPU build
        monkeypatch.setitem(sys.modules, library, None)
    with warnings.catch_warnings(action="ignore"):
        import torch
        from exported import assert_agrees, exported, loaded
        from transformers import AutoConfig, AutoModel

        kind, settings = ARCHITECTURES[name]
        torch.manual_seed(0)
        model = AutoModel.from_config(AutoConfig.for_model(name, **settings, use_cache=False, initializer_range=0.2))
    example = inputs_of(kind, 2, 7)
    dims = {"batch": [0], "image": [0, 2, 3]}.get(kind, [0, 1])
    shapes = {key: dict.fromkeys(dims, torch.export.Dim.AUTO) for key in example}
    module = loaded(exported(model.eval(), kwargs=example, dynamic_shapes=shapes, core=core))
    assert set(module.state_dict()) == set(model.state_dict())
    assert_agrees(module, model, **inputs_of(kind, 3, 11), tolerance=1e-3)
    assert_agrees(tt.freeze(module), model, **inputs_of(kind, 4, 6), tolerance=1e-3)
