"""`python quantized.py NAME` prints how near a published model stays at 8 bits, and the share of it that has them."""

import json
import sys

import numpy as np
from programs import TEXTS, hub, picture, tokens

import tinytensor as tt
import tinytensor.compat

MODELS = {
    "distilbert/distilbert-base-uncased": "AutoModel", "FacebookAI/roberta-base": "AutoModel",
    "distilbert/distilgpt2": "AutoModel", "google-t5/t5-small": "AutoModelForSeq2SeqLM",
    "facebook/dinov2-small": "AutoModel", "facebook/wav2vec2-base-960h": "AutoModelForCTC",
}


def inputs_for(name, model):
    if model.main_input_name == "pixel_values":
        return {"pixel_values": tt.tensor(np.array(picture())).permute(2, 0, 1)[None] / 64 - 2}
    if model.main_input_name == "input_values":
        return {"input_values": tt.sin(tt.arange(16_000.0)[None] / 9) + tt.randn(1, 16_000) / 9}
    ids = tokens(name, [" ".join(TEXTS)])["input_ids"]
    return {"input_ids": ids, "labels": ids} if model.config.is_encoder_decoder else {"input_ids": ids}


def result(model, inputs):
    """Less each row's mean, which is large among logits and would hide an error."""
    output = model(**inputs)
    values = (output.logits if "logits" in output else output.last_hidden_state).double()
    return (values - values.mean(-1, keepdim=True)).flatten()


if __name__ == "__main__":
    tinytensor.compat.install()
    tt.manual_seed(0)
    name = sys.argv[1]
    model = hub(MODELS[name], name)
    inputs = inputs_for(name, model)
    exact = result(model, inputs)
    cosine = tt.cosine_similarity(result(tt.quantize(model), inputs), exact, 0)
    quantized = sum(each.numel() for each in model.parameters() if tt.weight_format(each) == "int8")
    print(json.dumps([float(cosine), quantized / model.num_parameters()]))
