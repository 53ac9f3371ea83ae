from importlib.util import find_spec

collect_ignore_glob = [] if find_spec("torch") else ["*.py"]

if not collect_ignore_glob:
    import torch

    torch.backends.mkldnn.enabled = False  # its results depend on the CPU: with AVX-512, gelu(inf) is NaN
