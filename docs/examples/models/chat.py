"""Chat with SmolLM2 through `transformers`, with no PyTorch. Give the turns as arguments, or type them."""

import sys

import tinytensor.compat

tinytensor.compat.install()

from transformers import pipeline  # noqa: E402  (it imports torch, so it must come after)

generate = pipeline("text-generation", "HuggingFaceTB/SmolLM2-135M-Instruct")
messages: list[dict[str, str]] = []
for turn in sys.argv[1:] or sys.stdin:
    messages.append({"role": "user", "content": turn.strip()})
    messages = generate(messages, max_new_tokens=60, do_sample=False)[0]["generated_text"]
    print(messages[-1]["content"])
