from importlib.util import find_spec

HAS_TORCH = find_spec("torch") is not None

if HAS_TORCH:
    import torch

    torch.backends.mkldnn.enabled = False  # its results depend on the CPU: with AVX-512, gelu(inf) is NaN
else:
    collect_ignore_glob = ["*.py"]


def pytest_terminal_summary(terminalreporter):
    if not HAS_TORCH:
        terminalreporter.write_line(
            'SKIPPED tests/oracle: nothing was compared with PyTorch. Install it with `pip install ".[oracle]"`.',
            yellow=True,
        )
