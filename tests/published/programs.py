"""Programs on other people's libraries and published models. `python programs.py NAME [torch]` prints one's result.

The libraries are imported inside the programs, after the choice of what `torch` is. `pyproject.toml` pins them. A
result is an array, or a tuple of them.
"""

import json
import sys
import tempfile
from pathlib import Path
from unittest import mock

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


@program
def sentence_transformers_search():
    from sentence_transformers import SentenceTransformer, util

    with tempfile.TemporaryDirectory() as folder:
        SentenceTransformer(MINILM).save(folder)
        model = SentenceTransformer(folder, truncate_dim=128)
    corpus = model.encode(TEXTS * 2, convert_to_tensor=True, normalize_embeddings=True, batch_size=3)
    query = model.encode_query(["Will it be wet?"], convert_to_tensor=True)
    return ([hit["score"] for hit in util.semantic_search(query, corpus)[0]], model.similarity(query, corpus),
            util.community_detection(corpus, min_community_size=2),
            model.encode(TEXTS[0], output_value="token_embeddings"))


@program
def sentence_transformers_splade():
    from sentence_transformers import SparseEncoder

    return SparseEncoder("distilbert/distilbert-base-uncased").encode(TEXTS, convert_to_sparse_tensor=False)


@program
def keybert():
    from keybert import KeyBERT

    return [[TEXTS[1].lower().find(word), score] for word, score in KeyBERT(MINILM).extract_keywords(TEXTS[1])]


@program
def bert_score():
    from bert_score import score

    return score(TEXTS, ["It will rain in Portugal.", "She was a programmer."], MINILM, num_layers=5, nthreads=0)


@program
def gliner():
    from gliner import GLiNER, GLiNERConfig

    model = seeded(lambda: GLiNER.from_config(GLiNERConfig(model_name=MINILM, hidden_size=32, max_width=3)))
    found = model.inference(TEXTS, ["person", "city"], threshold=0.0)
    return [[entity["start"], entity["end"], entity["score"]] for each in found for entity in each]


@program
def x_transformers():
    from x_transformers import AutoregressiveWrapper, Decoder, TransformerWrapper

    layers = Decoder(dim=32, depth=2, heads=4, rotary_pos_emb=True, attn_flash=True, ff_glu=True, use_rmsnorm=True)
    model = seeded(lambda: TransformerWrapper(num_tokens=50, max_seq_len=32, attn_layers=layers))
    prompt = torch.randint(50, (2, 5))
    return model(prompt), AutoregressiveWrapper(model).generate(prompt, 8)


@program
def datasets():
    from datasets import Dataset

    rows = Dataset.from_dict({"x": np.arange(12.0).reshape(6, 2), "y": range(6)}).with_format("torch")
    return tuple(batch["x"] * batch["y"][:, None] for batch in torch.utils.data.DataLoader(rows, 3, shuffle=True))


@program
def segmentation_models():
    from segmentation_models_pytorch import create_model

    return tuple(seeded(lambda name=name: create_model(name, "resnet18", None, classes=2))(torch.rand(1, 3, 64, 64))
                 for name in ("unet", "fpn", "deeplabv3plus", "segformer"))


@program
def monai():
    from monai import inferers, transforms
    from monai.networks.nets import SegResNet, UNet

    steps = [transforms.Spacing((1.5, 1, 1)), transforms.GaussianSmooth(), transforms.NormalizeIntensity(),
             transforms.RandAffine(1.0, 0.3), transforms.Resize((24, 24, 16))]
    volume = transforms.Compose(steps).set_random_state(0)(torch.rand(1, 30, 20, 20))
    models = seeded(lambda: UNet(3, 1, 2, (4, 8), (2,), num_res_units=1)), seeded(SegResNet)
    return volume.affine, *(inferers.sliding_window_inference(volume[None], 16, 2, model, mode="gaussian")
                            for model in models)


@program
def spandrel():
    from spandrel import ModelLoader
    from spandrel.architectures import ESRGAN, SwinIR

    swin = {"embed_dim": 12, "depths": [2], "num_heads": [2], "window_size": 8, "upscale": 2}
    built = (seeded(lambda: ESRGAN.ESRGAN(num_filters=8, num_blocks=1, scale=2)),
             seeded(lambda: SwinIR.SwinIR(**swin, upsampler="pixelshuffledirect")))
    return tuple(ModelLoader().load_from_state_dict(model.state_dict()).eval()(torch.rand(1, 3, 18, 21))
                 for model in built)


@program
def lpips():
    from lpips import LPIPS

    return LPIPS(net="squeeze", pnet_rand=True, spatial=True)(*torch.rand(2, 1, 3, 64, 64))


@program
def vit_pytorch():
    from vit_pytorch import SimpleViT, na_vit

    sizes = {"image_size": 32, "patch_size": 8, "num_classes": 5, "dim": 32, "depth": 2, "heads": 2, "mlp_dim": 32}
    ragged = [[torch.rand(3, 32, 16), torch.rand(3, 8, 8)], [torch.rand(3, 16, 8)]]
    return seeded(lambda: SimpleViT(**sizes))(torch.rand(2, 3, 32, 32)), seeded(lambda: na_vit.NaViT(**sizes))(ragged)


@program
def vector_quantize():
    from vector_quantize_pytorch import FSQ, ResidualVQ

    return (*ResidualVQ(dim=8, num_quantizers=3, codebook_size=16).eval()(torch.randn(1, 9, 8))[:2],
            *FSQ([8, 5, 5])(torch.randn(1, 9, 3)))


@program
def speechbrain():
    from speechbrain.lobes.features import Fbank
    from speechbrain.lobes.models.ECAPA_TDNN import ECAPA_TDNN

    features = Fbank(n_mels=24)(torch.randn(2, 8000))
    return features, seeded(lambda: ECAPA_TDNN(24, channels=[32] * 4 + [96]))(features, torch.tensor([1, 0.7]))


@program
def demucs():
    from demucs.apply import apply_model
    from demucs.htdemucs import HTDemucs

    model = HTDemucs(["voice", "rest"], channels=8, t_layers=2, samplerate=8000, segment=1).eval()
    return apply_model(model, torch.randn(1, 2, 12_000), shifts=0)


@program
def encodec():
    from encodec import EncodecModel

    model = EncodecModel.encodec_model_24khz(pretrained=False).eval()
    for layer in model.quantizer.vq.layers:
        layer._codebook.embed.normal_(0, 0.02)
        layer._codebook.inited.fill_(1)
    model.set_target_bandwidth(1.5)
    frames = model.encode(torch.randn(1, 1, 4800))
    return frames[0][0], model.decode(frames)


@program
def chronos():
    from chronos.chronos_bolt import ChronosBoltModelForForecasting, ChronosBoltPipeline
    from transformers import T5Config

    settings = {"context_length": 64, "prediction_length": 8, "input_patch_size": 8, "input_patch_stride": 8,
                "quantiles": [0.1, 0.5, 0.9], "use_reg_token": True}
    config = T5Config(d_model=32, d_ff=32, num_layers=2, decoder_start_token_id=0, chronos_config=settings)
    pipeline = ChronosBoltPipeline(seeded(lambda: ChronosBoltModelForForecasting(config)))
    return pipeline.predict_quantiles([torch.rand(50), torch.rand(21)], 12, [0.2, 0.5])


@program
def tabnet():
    from pytorch_tabnet.tab_model import TabNetRegressor

    model, rows = TabNetRegressor(input_dim=6, output_dim=2, mask_type="entmax"), torch.randn(9, 6).numpy()
    model._set_network()
    return model.predict(rows), model.network.forward_masks(torch.tensor(rows))[0]


@program
def gpytorch():
    import gpytorch as g

    class Process(g.models.ExactGP):
        def forward(self, x):
            return g.distributions.MultivariateNormal(x.new_zeros(len(x)), self.kernel(x))

    x = torch.rand(30, 2)
    model = Process(x, x.sum(1).sin(), g.likelihoods.GaussianLikelihood())
    model.kernel = g.kernels.ScaleKernel(g.kernels.MaternKernel())
    predicted = model.eval().likelihood(model(torch.rand(5, 2)))
    return predicted.mean, predicted.variance, predicted.sample(), predicted.log_prob(torch.ones(5))


@program
def geometric():
    from torch_geometric import data, loader, nn

    graphs = [data.Data(torch.randn(9, 4), torch.randint(9, (2, 20))) for _ in range(3)]
    batch = next(iter(loader.DataLoader(graphs, 3)))
    built = [seeded(lambda kind=kind: kind(4, 8, 2)) for kind in (nn.GCN, nn.GAT, nn.GIN, nn.GraphSAGE, nn.EdgeCNN)]
    return tuple(nn.global_mean_pool(model(batch.x, batch.edge_index), batch.batch) for model in built)


def classifier():
    return seeded(lambda: torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.ReLU(), torch.nn.Linear(8, 3)))


@program
def lightning():
    """It logs to TensorBoard, since that is installed."""
    from lightning import LightningModule, Trainer
    from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader

    module = LightningModule().to("cpu", torch.float32)
    module.forward = classifier().forward
    module.save_hyperparameters({"width": 8, "rate": 0.5, "name": "small", "deep": True})
    with tempfile.TemporaryDirectory() as folder:
        trainer = Trainer(default_root_dir=folder, enable_progress_bar=False)
        predicted = trainer.predict(module, torch.utils.data.DataLoader(torch.randn(6, 4), 4))
        trainer.logger.log_metrics({"score": predicted[0][0, 0]}, step=7)
        trainer.logger.finalize("success")
        logged = [(event.step, value) for file in sorted(Path(folder).rglob("events.*"))
                  for event in LegacyEventFileLoader(str(file)).Load() for value in event.summary.value]
    return (*predicted, [[step, len(value.tag), value.simple_value] for step, value in logged],
            sorted(byte for _, value in logged for byte in value.metadata.plugin_data.content))  # a map has no order


@program
def skorch():
    from skorch import NeuralNetClassifier

    net = NeuralNetClassifier(classifier(), criterion=torch.nn.CrossEntropyLoss).initialize()
    return net.predict_proba(torch.randn(6, 4).numpy())


@program
def torchmetrics():
    from torchmetrics import classification, image, regression

    scores, labels, images = torch.rand(40, 3), torch.randint(3, (40,)), torch.rand(2, 2, 3, 32, 32)
    kinds = "AUROC", "AveragePrecision", "CalibrationError", "ConfusionMatrix", "F1Score"
    return (*(getattr(classification, f"Multiclass{kind}")(3)(scores, labels) for kind in kinds),
            image.StructuralSimilarityIndexMeasure()(*images), regression.SpearmanCorrCoef()(*scores.T[:2]))


@program
def tensordict():
    from tensordict import TensorDict
    from tensordict.nn import TensorDictModule

    rows = TensorDict({"x": torch.randn(6, 4), "more": {"y": torch.rand(6)}}, [6])
    result = TensorDictModule(classifier(), ["x"], ["scores"])(torch.stack([rows, rows * 2 + rows])[:, 1:4])
    return result["scores"], result.to(torch.float64).reshape(-1)["more", "y"]


@program
def tianshou():
    from gymnasium.spaces import Discrete
    from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
    from tianshou.data import Batch
    from tianshou.utils.net import common, discrete

    trunk = common.Net(state_shape=4, hidden_sizes=[8])
    actor = seeded(lambda: discrete.DiscreteActor(preprocess_net=trunk, action_shape=3))
    chosen = DiscreteActorPolicy(actor=actor, action_space=Discrete(3))(Batch(obs=torch.randn(9, 4).numpy(), info={}))
    return chosen.logits, chosen.act


@program
def facenet():
    from facenet_pytorch import MTCNN

    detector, images = MTCNN(), torch.rand(2, 3, 48, 48)  # with the weights that come in the package
    return *detector.pnet(images), *detector.onet(images)


def import_without_compiled_halves():
    """torchvision's and torchaudio's do not load on PyTorch's CPU build, and no program here needs them."""
    for name in "nms", "qnms":
        torch.library.define(f"torchvision::{name}", "(Tensor boxes, Tensor scores, float threshold) -> Tensor")
    with mock.patch.object(Path, "glob", return_value=[]):
        import torchaudio  # noqa: F401


if __name__ == "__main__":
    if sys.argv[2:] != ["torch"]:
        import tinytensor.compat

        tinytensor.compat.install()
    import torch

    if sys.argv[2:] == ["torch"]:
        import_without_compiled_halves()
    torch.manual_seed(0)
    with torch.no_grad():
        result = PROGRAMS[sys.argv[1]]()
    parts = result if isinstance(result, tuple) else [result]
    print(json.dumps([torch.Tensor.__module__, [part if isinstance(part, list) else part.tolist() for part in parts]]))
