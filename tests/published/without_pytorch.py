"""For `.ci/release libraries`: in an environment with tinytensor's `torch`, libraries work with no call or launcher."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import urllib.request
from importlib import metadata
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import torch

EXAMPLES = Path(__file__).parents[2] / "docs/examples/models"
TEXTS = ["A cat sits on the mat.", "A kitten rests on a rug.", "Interest rates rose again."]
PYTORCHS_SIMILARITIES = [0.66539, 0.00738]  # of the first text to the others
PYTORCHS_BOXES = [[0, 0, 128, 96, 0.8340, 54], [0, 0, 128, 96, 0.8313, 54], [0, 0, 128, 96, 0.7630, 27]]


def check_environment():
    assert torch.Tensor.__module__ == "tinytensor" and torch.__version__ == metadata.version("torch")
    assert not [each.name for each in metadata.distributions() if each.name.startswith(("nvidia-cu", "triton"))]


def check_service():
    with socket.create_server(("127.0.0.1", 0)) as listener:  # a request waits there until a worker is ready
        command = [sys.executable, "-m", "uvicorn", "service:app", "--workers", "2", "--fd", str(listener.fileno()),
                   "--timeout-worker-healthcheck", "120"]
        request = urllib.request.Request(f"http://127.0.0.1:{listener.getsockname()[1]}/embed",
                                         json.dumps(TEXTS).encode(), {"Content-Type": "application/json"})
        with subprocess.Popen(command, cwd=EXAMPLES, pass_fds=[listener.fileno()]) as server:
            try:
                with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=300) as answer:
                    first, *others = np.array(json.load(answer))
            finally:
                server.terminate()
    np.testing.assert_allclose(others @ first, PYTORCHS_SIMILARITIES, atol=1e-4)


def check_detector():
    """Its weights are drawn from a seed, and go through a whole pickle, as published ones do."""
    from ultralytics import YOLO

    torch.manual_seed(0)
    fresh = YOLO("yolo11n.yaml")
    for name, parameter in fresh.model.named_parameters():
        if "dfl" not in name:
            parameter.data.normal_(0, 0.5 if parameter.ndim == 1 else parameter[0].numel() ** -0.5)
    fresh.save("yolo.pt")
    image = np.random.default_rng(0).integers(0, 256, (96, 128, 3), np.uint8)
    boxes = YOLO("yolo.pt").predict(image, imgsz=128, conf=0.01, max_det=3, verbose=False)[0].boxes
    np.testing.assert_allclose(boxes.data.numpy(), PYTORCHS_BOXES, atol=1e-3)


def check_notebook():
    cell = nbformat.v4.new_code_cell("import torch; assert torch.Tensor.__module__ == 'tinytensor'")
    nbclient.execute(nbformat.v4.new_notebook(cells=[cell]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(YOLO_CONFIG_DIR=folder, YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false")
        for check in check_environment, check_service, check_detector, check_notebook:
            check()
            print(check.__name__, "passed")
