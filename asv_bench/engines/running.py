"""Loads a model into one engine, as a function from arrays to an array. A process imports only its own engine.

A language model's function takes a prompt and a count, and gives that many more tokens, greedily. For a count of 0 it
gives the token that it would choose after each one of the prompt.
"""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from engines.tasks import COMPARED_TOKENS, Model

Run = Callable[..., Any]
THREADS = os.cpu_count() or 1
GGUF_TYPES = {32: "F32", 16: "F16", 8: "Q8_0", 4: "Q4_0"}


def as_function(model: Model, module: Any) -> Run:
    torch = import_module("torch")

    def encode(*arrays: np.ndarray) -> Any:
        return module(*map(torch.from_numpy, arrays))[0].numpy()

    def generate(prompt: np.ndarray, count: int) -> Any:
        ids = torch.from_numpy(prompt)[None]
        if count == 0:
            return module(ids).logits[0].argmax(-1).numpy()
        return module.generate(ids, min_new_tokens=count, max_new_tokens=count)[0, len(prompt):].numpy()

    run: Run = torch.inference_mode()(generate if model.is_language else encode)
    return run


def on_tinytensor(model: Model, bits: int) -> Run:
    import tinytensor.compat

    tinytensor.compat.install()
    module = model.load(bits)
    return as_function(model, tinytensor.freeze(module) if bits >= 16 else tinytensor.quantize(module, bits))


def on_pytorch(model: Model, bits: int) -> Run:
    torch, module = import_module("torch"), model.load()
    if bits == 8:
        settings = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        module = torch.ao.quantization.quantize_dynamic(module, settings, inplace=True)
    return as_function(model, module)


def decoding(logits_after: Callable[[np.ndarray, int, int], np.ndarray]) -> Run:
    """That function takes tokens, how many are cached before them, and for how many of the last it gives logits."""

    def generate(prompt: np.ndarray, count: int) -> np.ndarray:
        tokens = logits_after(prompt, 0, len(prompt) if count == 0 else 1).argmax(-1)
        for cached in range(len(prompt), len(prompt) + count - 1):
            tokens = np.append(tokens, logits_after(tokens[-1:], cached, 1).argmax(-1))
        return np.asarray(tokens)

    return generate


def on_graph(model: Model, evaluate: Callable[[dict[str, np.ndarray]], Any]) -> Run:
    def outputs(*arrays: np.ndarray) -> Any:
        return evaluate({f"input{i}": array for i, array in enumerate(arrays)})

    if not model.is_language:
        return lambda *arrays: outputs(*arrays)[0]
    config = json.loads((model.folder / "config.json").read_text())
    shape = 1, config["num_key_value_heads"], 0, config["hidden_size"] // config["num_attention_heads"]
    cache: list[np.ndarray] = []

    def logits_after(tokens: np.ndarray, cached: int, wanted: int) -> Any:
        past = cache if cached else [np.zeros(shape, np.float32)] * (2 * config["num_hidden_layers"])
        logits, *cache[:] = outputs(tokens[None], np.arange(len(tokens) - wanted, len(tokens)), *past)
        return logits

    return decoding(logits_after)


def exported_module(model: Model, bits: int) -> Any:
    import tinytensor as tt

    # The guards would refuse one token, or an empty cache, since tracing had more.
    module = tt.export.load(model.folder / "32.pt2").module(check_guards=False)
    return tt.freeze(module) if bits == 32 else tt.quantize(module, bits)


def on_program(model: Model, module: Any) -> Run:
    import tinytensor as tt

    return on_graph(model, lambda inputs: [each.numpy() for each in module(*map(tt.from_numpy, inputs.values()))])


def on_onnx_runtime(model: Model, bits: int) -> Run:
    runtime = import_module("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = runtime.InferenceSession(model.folder / f"{bits}.onnx", options, providers=["CPUExecutionProvider"])
    return on_graph(model, lambda inputs: session.run(None, inputs))


def on_openvino(model: Model, bits: int) -> Run:
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # or it would report this run
    settings = {"PERFORMANCE_HINT": "LATENCY", "INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": THREADS}
    compiled = import_module("openvino").Core().compile_model(model.folder / f"{bits}.onnx", "CPU", settings)
    return on_graph(model, lambda inputs: compiled(inputs).to_tuple())


def on_ctranslate2(model: Model, bits: int) -> Run:
    for name in "torch", "transformers":  # only its converters need them, and they would count in its memory
        sys.modules[name] = None  # type: ignore[assignment]
    library, folder = import_module("ctranslate2"), model.folder / f"{bits}.ct2"
    settings = {"compute_type": {32: "float32", 8: "int8"}[bits], "intra_threads": THREADS}
    if model.name == "whisper":
        whisper = library.models.Whisper(str(folder), **settings)
        return lambda features: np.asarray(whisper.encode(library.StorageView.from_array(features)))
    if model.name == "minilm":
        encoder = library.Encoder(str(folder), **settings)
        return lambda ids, mask: np.array(encoder.forward_batch(ids.tolist()).last_hidden_state)
    generator = library.Generator(str(folder), **settings)
    vocabulary = json.loads((folder / "vocabulary.json").read_text(encoding="utf-8"))

    def generate(prompt: np.ndarray, count: int) -> Any:
        if count == 0:
            return np.array(generator.forward_batch([prompt.tolist()]))[0].argmax(-1)
        (result,) = generator.generate_batch([[vocabulary[token] for token in prompt]], min_length=count,
                                             max_length=count, include_prompt_in_result=False)
        return result.sequences_ids[0]

    return generate


def on_llama_cpp(model: Model, bits: int) -> Run:
    llama = import_module("llama_cpp")
    llama.llama_backend_init()
    settings = llama.llama_context_default_params()
    settings.n_ctx, settings.n_threads, settings.n_threads_batch = COMPARED_TOKENS, THREADS, THREADS
    weights = llama.llama_model_load_from_file(bytes(model.folder / f"{bits}.gguf"), llama.llama_model_default_params())
    context, batch = llama.llama_init_from_model(weights, settings), llama.llama_batch_init(COMPARED_TOKENS, 0, 1)
    choices = json.loads((model.folder / "config.json").read_text())["vocab_size"]

    def logits_after(tokens: np.ndarray, cached: int, wanted: int) -> np.ndarray:
        if not cached:
            llama.llama_memory_clear(llama.llama_get_memory(context), False)
        batch.n_tokens = len(tokens)
        for i, token in enumerate(tokens.tolist()):
            batch.token[i], batch.pos[i], batch.n_seq_id[i], batch.seq_id[i][0] = token, cached + i, 1, 0
            batch.logits[i] = len(tokens) - i <= wanted
        if llama.llama_decode(context, batch):
            raise RuntimeError("llama.cpp could not decode the batch")
        return np.ctypeslib.as_array(llama.llama_get_logits(context), (wanted, choices))

    return decoding(logits_after)


@dataclass(frozen=True)
class Engine:
    load: Callable[[Model, int], Run]
    runs: Callable[[Model, int], bool]


OURS = "tinytensor", "tinytensor, exported"
ENGINES = {
    "tinytensor": Engine(on_tinytensor, lambda model, bits: True),
    "tinytensor, exported": Engine(lambda model, bits: on_program(model, exported_module(model, bits)),
                                   lambda model, bits: bits != 16),
    "PyTorch": Engine(on_pytorch, lambda model, bits: bits == 32 or (bits == 8 and model.name != "resnet")),
    "ONNX Runtime": Engine(on_onnx_runtime, lambda model, bits: bits != 16),
    "OpenVINO": Engine(on_openvino, lambda model, bits: bits == 32 or model.name == "resnet"),
    "CTranslate2": Engine(on_ctranslate2, lambda model, bits: bits in (32, 8) and model.name not in ("resnet", "vit")),
    "llama.cpp": Engine(on_llama_cpp, lambda model, bits: model.is_language),
}
