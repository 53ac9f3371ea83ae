"""Semantic search with MiniLM: `python search.py "a question"`. It needs `tokenizers` and `huggingface_hub`."""

import sys
from typing import Any

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import tinytensor as torch
import tinytensor.nn.functional as F
from tinytensor import nn

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, HEADS, LAYERS = 384, 12, 6
TEXTS = [
    "Knead the dough, let it rise, and put it in a hot oven.", "The train to the coast leaves from platform nine.",
    "A cat sleeps for most of the day.", "Interest rates rose by a quarter of a point.",
]


def residual_block(inputs: int) -> nn.ModuleDict:
    return nn.ModuleDict({"dense": nn.Linear(inputs, WIDTH), "LayerNorm": nn.LayerNorm(WIDTH, eps=1e-12)})


class Layer(nn.Module):
    """The attributes' names are the keys of the published weights."""

    def __init__(self) -> None:
        super().__init__()
        projections = nn.ModuleDict({name: nn.Linear(WIDTH, WIDTH) for name in ("query", "key", "value")})
        self.attention = nn.ModuleDict({"self": projections, "output": residual_block(WIDTH)})
        self.intermediate = nn.ModuleDict({"dense": nn.Linear(WIDTH, 4 * WIDTH)})
        self.output = residual_block(4 * WIDTH)

    def forward(self, x: torch.Tensor, mask: torch.Tensor) -> Any:
        q, k, v = (project(x).unflatten(2, (HEADS, -1)).transpose(1, 2) for project in self.attention.self.values())
        mixed = F.scaled_dot_product_attention(q, k, v, mask[:, None, None]).transpose(1, 2).flatten(2)
        x = self.attention.output.LayerNorm(x + self.attention.output.dense(mixed))
        return self.output.LayerNorm(x + self.output.dense(F.gelu(self.intermediate.dense(x))))


class Embedder(nn.Module):
    """Texts to unit vectors."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self.tokenizer.enable_padding()
        self.tokenizer.enable_truncation(256)
        with torch.device("meta"):  # no time goes to weights that are about to be replaced
            sizes = {"word": 30522, "position": 512, "token_type": 2}
            self.embeddings = nn.ModuleDict({f"{kind}_embeddings": nn.Embedding(sizes[kind], WIDTH) for kind in sizes})
            self.embeddings["LayerNorm"] = nn.LayerNorm(WIDTH, eps=1e-12)
            self.encoder = nn.ModuleDict({"layer": nn.ModuleList(Layer() for _ in range(LAYERS))})
        weights = torch.load(hf_hub_download(MODEL, "model.safetensors"))
        self.load_state_dict({key: weights[key] for key in self.state_dict()}, assign=True)

    def forward(self, texts: list[str]) -> torch.Tensor:
        encoded = self.tokenizer.encode_batch(texts)
        ids = torch.tensor([each.ids for each in encoded])
        mask = torch.tensor([each.attention_mask for each in encoded])
        word, position, token_type, norm = self.embeddings.values()
        x = norm(word(ids) + position.weight[: ids.shape[1]] + token_type.weight[0])
        for layer in self.encoder.layer:
            x = layer(x, mask.bool())
        return F.normalize((x * mask[..., None]).sum(1))


if __name__ == "__main__":
    embed = Embedder()
    score, best = (embed(TEXTS) @ embed([" ".join(sys.argv[1:]) or "How do I bake bread?"])[0]).max(0)
    print(f"{score:.2f} {TEXTS[best]}")
