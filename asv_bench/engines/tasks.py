"""The models, and what each is timed on."""

import os
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tinytensor-benchmarks"
PROMPT_TOKENS, NEW_TOKENS, COMPARED_TOKENS = 128, 32, 512


@dataclass(frozen=True)
class Model:
    name: str
    repository: str
    auto_class: str
    bits: tuple[int, ...] = (32, 8)

    @property
    def folder(self) -> Path:
        return CACHE / self.name

    @property
    def is_language(self) -> bool:
        return self.auto_class == "AutoModelForCausalLM"

    def load(self, bits: int = 32) -> Any:
        """On whichever library is `torch` in this process."""
        torch, transformers = import_module("torch"), import_module("transformers")
        dtype = torch.bfloat16 if bits == 16 else torch.float32
        module = getattr(transformers, self.auto_class).from_pretrained(self.folder, dtype=dtype)
        return module.encoder if self.name == "whisper" else module


MODELS = {model.name: model for model in (
    Model("minilm", "sentence-transformers/all-MiniLM-L6-v2", "AutoModel"),
    Model("resnet", "microsoft/resnet-50", "AutoModelForImageClassification"),
    Model("vit", "google/vit-base-patch16-224", "AutoModelForImageClassification"),
    Model("whisper", "openai/whisper-tiny", "AutoModel"),
    Model("smollm", "HuggingFaceTB/SmolLM2-135M-Instruct", "AutoModelForCausalLM", (32, 16, 8, 4)),
)}


def photograph() -> np.ndarray:
    """Matplotlib's sample, scaled to between -1 and 1."""
    path = import_module("matplotlib.cbook").get_sample_data("grace_hopper.jpg", asfileobj=False)
    pixels = np.asarray(import_module("PIL.Image").open(path).resize((224, 224)), np.float32)
    return np.ascontiguousarray(pixels.transpose(2, 0, 1)[None] / 127.5 - 1)


def prose(model: Model) -> np.ndarray:
    """The tokens of a chapter of Python's reference."""
    words = import_module("pydoc_data.topics").topics["execmodel"].split()
    tokenizer = import_module("transformers").AutoTokenizer.from_pretrained(model.folder)
    return np.array(tokenizer.encode(" ".join(words[:1100])))


def tasks_of(model: Model) -> dict[str, tuple[Any, ...]]:
    """The arguments of each. A language model's are a prompt, and how many tokens to add."""
    if model.is_language:
        ids = prose(model)
        return {f"SmolLM2-135M, {NEW_TOKENS} new tokens": (ids[:8], NEW_TOKENS),
                f"SmolLM2-135M, a prompt of {PROMPT_TOKENS}": (ids[:PROMPT_TOKENS], 1)}
    if model.name == "minilm":
        one, batch = prose(model)[None, :16], prose(model)[:1024].reshape(8, 128)
        return {"MiniLM, 16 tokens": (one, np.ones_like(one)), "MiniLM, 8 of 128 tokens": (batch, np.ones_like(batch))}
    if model.name == "whisper":
        seconds = np.arange(480_000) / 16_000
        warble = np.sin(2 * np.pi * (220 * seconds + 40 * np.sin(3 * seconds))) * np.sin(5 * seconds)
        features = import_module("transformers").WhisperFeatureExtractor()(warble, sampling_rate=16_000).input_features
        return {"Whisper-tiny's encoder": (np.asarray(features, np.float32),)}
    return {{"resnet": "ResNet-50", "vit": "ViT-base"}[model.name]: (photograph(),)}
