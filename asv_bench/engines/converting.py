"""Writes each model in each engine's format. It needs real PyTorch."""

import pickle
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from engines.running import ENGINES, GGUF_TYPES, on_pytorch
from engines.tasks import COMPARED_TOKENS, Model, prose, tasks_of


def write_reference(model: Model, path: Path) -> None:
    """For each task its arguments, and then what accuracy is measured on, with PyTorch's result in float32."""
    run, tasks = on_pytorch(model, 32), tasks_of(model)
    probes = {name: (prose(model)[:COMPARED_TOKENS], 0) if model.is_language else tasks[name] for name in tasks}
    path.write_bytes(pickle.dumps({name: (tasks[name], probes[name], run(*probes[name])) for name in tasks}))


def decoder_step(module: Any) -> Callable[..., tuple[Any, ...]]:
    """From new tokens, which of them need logits, and each layer's keys and values, to the logits and the new cache."""
    torch, transformers = import_module("torch"), import_module("transformers")

    def forward(ids: Any, wanted: Any, *past: Any) -> tuple[Any, ...]:
        cache = transformers.DynamicCache(config=module.config)
        for i, layer in enumerate(cache.layers):
            layer.is_initialized, layer.keys, layer.values = True, past[2 * i], past[2 * i + 1]
        places = torch.arange(past[0].shape[2] + ids.shape[1])
        own = places[past[0].shape[2]:]
        mask = (places > own[:, None]).float()[None, None] * -1e30
        hidden = module.model(input_ids=ids, attention_mask=mask, position_ids=own[None], past_key_values=cache)[0]
        halves = [half for layer in cache.layers for half in (layer.keys, layer.values)]
        return module.lm_head(hidden[0, wanted]), *halves

    return forward


def exportable(model: Model) -> tuple[Any, tuple[Any, ...], list[dict[int, str]]]:
    """A module from tensors to a tuple of them, examples of its inputs, and the dims of each that vary."""
    torch = import_module("torch")
    wrapper, module = torch.nn.Module(), model.load()
    wrapper.module, wrapper.forward = module, lambda *inputs: module(*inputs)[:1]
    first = next(iter(tasks_of(model).values()))[0]
    examples: list[Any] = [torch.from_numpy(first)]
    varying: list[dict[int, str]] = [{}]
    if model.name == "minilm":  # a mask of all ones would be traced away
        examples = [examples[0].repeat(2, 1), torch.ones(2, 16, dtype=torch.int64).tril(12)]
        varying = [{0: "batch", 1: "tokens"}] * 2
    elif model.is_language:
        shape = 1, module.config.num_key_value_heads, 5, module.config.head_dim
        past = [torch.zeros(shape) for _ in range(2 * module.config.num_hidden_layers)]
        wrapper.forward, examples = decoder_step(module), [examples[0][None], torch.arange(3), *past]
        varying = [{1: "tokens"}, {0: "wanted"}, *({2: "past"} for _ in past)]
    return wrapper.eval(), tuple(examples), varying


def write_pt2(model: Model, path: Path) -> None:
    torch, (module, examples, varying) = import_module("torch"), exportable(model)
    shapes = torch.export.ShapesCollection()
    for example, dims in zip(examples, varying, strict=True):
        shapes[example] = dict.fromkeys(dims, torch.export.Dim.DYNAMIC)
    with torch.no_grad():
        torch.export.save(torch.export.export(module, examples, dynamic_shapes=shapes), path)


def write_onnx(model: Model, path: Path) -> None:
    module, examples, varying = exportable(model)
    axes = {f"input{i}": dims for i, dims in enumerate(varying)}
    import_module("torch").onnx.export(module, examples, path, input_names=list(axes), dynamic_axes=axes, dynamo=False)


def write_quantized_onnx(model: Model, path: Path) -> None:
    """Convolutions need calibration, and get the very picture that they are tested on."""
    quantization, source = import_module("onnxruntime.quantization"), model.folder / "32.onnx"
    settings = {"per_channel": True, "reduce_range": True}
    if path.stem == "4":
        quantizer = import_module("onnxruntime.quantization.matmul_nbits_quantizer").MatMulNBitsQuantizer(
            str(source), block_size=32, is_symmetric=True, accuracy_level=4)
        quantizer.process()
        quantizer.model.save_model_to_file(str(path))
    elif model.name == "resnet":
        samples = iter([{"input0": arguments[0]} for arguments in tasks_of(model).values()])
        reader = SimpleNamespace(get_next=lambda: next(samples, None))
        quantization.quantize_static(source, path, reader, activation_type=quantization.QuantType.QUInt8, **settings)
    else:
        quantization.quantize_dynamic(source, path, op_types_to_quantize=["MatMul"], **settings)


def write_ctranslate2(model: Model, path: Path) -> None:
    converter = import_module("ctranslate2.converters").TransformersConverter(str(model.folder))
    converter.convert(str(path), quantization={"32": "float32", "8": "int8"}[path.stem], force=True)


def write_gguf(model: Model, path: Path) -> None:
    """The norms stay in float32, and the embedding in at least 8 bits."""
    gguf, module = import_module("gguf"), model.load()
    config, writer = module.config, gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, parameter in module.named_parameters():
        values, bits = parameter.detach().numpy(), int(path.stem)
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # it pairs adjacent features, and not those of two halves
            halves = values.reshape(-1, 2, config.head_dim // 2, values.shape[1])
            values = halves.swapaxes(1, 2).reshape(values.shape)
        if "embed" in name:
            bits = max(bits, 8)
        kind = gguf.GGMLQuantizationType[GGUF_TYPES[bits if values.ndim == 2 else 32]]
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def convert(model: Model) -> None:
    """Whatever is missing. A file gets its name only once it is whole."""
    if not (model.folder / "model.safetensors").exists():
        files = ["model.safetensors", "*config.json", "tokenizer.json"]
        hub = import_module("huggingface_hub")
        hub.snapshot_download(model.repository, local_dir=model.folder, allow_patterns=files)
    writers = {"reference.pickle": write_reference, "32.pt2": write_pt2}
    for bits in model.bits:
        if ENGINES["ONNX Runtime"].runs(model, bits):
            writers[f"{bits}.onnx"] = write_onnx if bits == 32 else write_quantized_onnx
        if ENGINES["CTranslate2"].runs(model, bits):
            writers[f"{bits}.ct2"] = write_ctranslate2
        if ENGINES["llama.cpp"].runs(model, bits):
            writers[f"{bits}.gguf"] = write_gguf
    (unfinished := model.folder / "unfinished").mkdir(exist_ok=True)
    for name, write in writers.items():
        if not (model.folder / name).exists():
            write(model, unfinished / name)
            (unfinished / name).rename(model.folder / name)
