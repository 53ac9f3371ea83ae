"""Programs on other people's libraries and published models. `python programs.py NAME [torch]` prints one's result.

The libraries are imported inside the programs, after the choice of what `torch` is.
"""

import json
import sys
import tempfile

import numpy as np

TEXTS = ["Rain is expected in Lisbon on Friday.", "Ada Lovelace wrote the first published program for a machine."]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
PROGRAMS = {}


def program(function):
    return PROGRAMS.setdefault(function.__name__, function)


def picture():
    from PIL import Image

    rows, columns = np.mgrid[:240, :320]
    disc = (rows - 120) ** 2 + (columns - 150) ** 2 < 70**2
    return Image.fromarray(np.stack([disc * 220, rows, columns * 3 % 256], -1).astype(np.uint8))


def hub(kind, name, **options):
    import transformers

    return getattr(transformers, kind).from_pretrained(name, **options)


def tokens(name, texts=TEXTS):
    return hub("AutoTokenizer", name)(texts, padding=len(texts) > 1, return_tensors="pt")


def seeded(build):
    """Random weights, which depend on nothing but the shapes."""
    model, random = build().eval(), np.random.default_rng(0)
    for parameter in model.parameters():
        values = random.standard_normal(tuple(parameter.shape))
        values = values / values[0].size ** 0.5 if values.ndim > 1 else 1 + values / 10
        parameter.copy_(torch.tensor(values))
    return model


@program
def t5_beam_search():
    inputs = tokens("google-t5/t5-small", ["translate English to German: " + TEXTS[0]])
    return hub("AutoModelForSeq2SeqLM", "google-t5/t5-small").generate(**inputs, num_beams=3, max_new_tokens=12)


@program
def gpt2_static_cache():
    model = hub("AutoModelForCausalLM", "distilbert/distilgpt2", attn_implementation="eager")
    inputs = tokens("distilbert/distilgpt2", TEXTS[:1])
    return model.generate(**inputs, max_new_tokens=8, cache_implementation="static", repetition_penalty=1.3)


@program
def mpnet():
    name = "sentence-transformers/all-mpnet-base-v2"
    return hub("AutoModel", name)(**tokens(name))[0]


@program
def named_entities():
    from transformers import pipeline

    found = pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="simple")(TEXTS, batch_size=2)
    return [[entity["start"], entity["end"], float(entity["score"])] for each in found for entity in each]


@program
def vit_pipeline():
    from transformers import pipeline

    return [each["score"] for each in pipeline("image-classification", "google/vit-base-patch16-224")(picture())]


@program
def dinov2():
    return hub("AutoModel", "facebook/dinov2-small")(torch.rand(1, 3, 112, 154))[1]


@program
def detr():
    inputs = hub("AutoImageProcessor", "facebook/detr-resnet-50")(
        picture(), size={"shortest_edge": 240, "longest_edge": 320}, return_tensors="pt")
    return hub("AutoModelForObjectDetection", "facebook/detr-resnet-50")(**inputs).pred_boxes


@program
def wav2vec2():
    sound = torch.sin(torch.arange(16_000.0)[None] / 9) + torch.randn(1, 16_000) / 9
    return hub("AutoModelForCTC", "facebook/wav2vec2-base-960h")(sound).logits.softmax(-1)


@program
def saved_and_loaded_with_accelerate():
    with tempfile.TemporaryDirectory() as folder:
        hub("AutoModel", MINILM).save_pretrained(folder)
        return hub("AutoModel", folder, device_map="cpu")(**tokens(MINILM))[0]


@program
def sentence_transformers():
    from sentence_transformers import CrossEncoder, SentenceTransformer

    scores = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2").predict([TEXTS, TEXTS[:1] * 2])
    return np.append(SentenceTransformer(MINILM).encode(TEXTS), scores)


@program
def peft_lora():
    from peft import LoraConfig, get_peft_model

    model = get_peft_model(hub("AutoModel", MINILM), LoraConfig(target_modules=["query"], init_lora_weights=False))
    return model.eval().merge_and_unload()(**tokens(MINILM))[0]


@program
def timm_models():
    import timm

    image = torch.randn(1, 3, 224, 224)
    built = [seeded(lambda name=name: timm.create_model(name))
             for name in ("convnext_atto", "efficientnet_b0", "swin_tiny_patch4_window7_224")]
    return torch.cat([model(image) for model in (timm.create_model("resnet18.a1_in1k", True).eval(), *built)])


@program
def torchvision_transforms_and_models():
    from torchvision.models import mobilenet_v3_small
    from torchvision.transforms import v2

    steps = [v2.PILToTensor(), v2.Resize(96), v2.RandomCrop(64), v2.ToDtype(torch.float32, scale=True),
             v2.RandomRotation(20, v2.InterpolationMode.BILINEAR), v2.Normalize([0.5] * 3, [0.25] * 3)]
    image = v2.Compose(steps)(picture())
    return torch.cat([image.flatten(), seeded(mobilenet_v3_small)(image[None])[0]])


@program
def diffusers_pipeline():
    from diffusers import DDIMPipeline, DDIMScheduler, UNet2DModel

    unet = seeded(lambda: UNet2DModel(16, block_out_channels=(32, 32), down_block_types=["AttnDownBlock2D"] * 2,
                                      up_block_types=["AttnUpBlock2D"] * 2))
    with tempfile.TemporaryDirectory() as folder:
        DDIMPipeline(unet, DDIMScheduler()).save_pretrained(folder)
        pipeline = DDIMPipeline.from_pretrained(folder)
        return pipeline(generator=torch.Generator().manual_seed(1), num_inference_steps=2, output_type="np").images


@program
def kornia_geometry():
    import kornia

    turned = kornia.geometry.rotate(torch.rand(1, 3, 40, 50), torch.tensor([25.0]))
    return kornia.filters.canny(kornia.enhance.equalize_clahe(turned, grid_size=(2, 2)))[0]


@program
def open_clip():
    import open_clip

    sizes = {"layers": 2, "width": 64}
    model = seeded(lambda: open_clip.CLIP(32, sizes | {"image_size": 32, "patch_size": 8}, sizes | {"heads": 2}))
    return torch.cat([model.encode_image(torch.randn(1, 3, 32, 32)), model.encode_text(open_clip.tokenize(TEXTS))])


if __name__ == "__main__":
    if sys.argv[2:] != ["torch"]:
        import tinytensor.compat

        tinytensor.compat.install()
    import torch

    if sys.argv[2:] == ["torch"]:  # torchvision's compiled half does not load on PyTorch's CPU build, but it expects to
        for name in "nms", "qnms":
            torch.library.define(f"torchvision::{name}", "(Tensor boxes, Tensor scores, float threshold) -> Tensor")
    torch.manual_seed(0)
    with torch.no_grad():
        result = PROGRAMS[sys.argv[1]]()
    print(json.dumps([torch.Tensor.__module__, result if isinstance(result, list) else result.tolist()]))
