"""Export a model, in an environment that has PyTorch: `python export_model.py model.pt2`."""

import sys

import torch


class Classifier(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding, self.head = torch.nn.Embedding(1000, 64), torch.nn.Linear(64, 3)
        self.layer = torch.nn.TransformerEncoderLayer(64, 4, 128, batch_first=True)

    def forward(self, ids: torch.Tensor) -> dict[str, torch.Tensor]:
        scores = self.head(self.layer(self.embedding(ids)).mean(1)).softmax(-1)
        return {"label": scores.argmax(-1), "scores": scores}


model = Classifier().eval()  # load your weights here
example = torch.randint(1000, (2, 9))
sizes = {0: torch.export.Dim("batch", max=64), 1: torch.export.Dim("length", max=512)}
with torch.no_grad():
    torch.export.save(torch.export.export(model, (example,), dynamic_shapes={"ids": sizes}), sys.argv[1])
