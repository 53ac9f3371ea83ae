"""`.ci/release frozen` gives this to PyInstaller, with no flags. It imports nothing that would cover for the hook."""

import multiprocessing
import os
import tempfile

import tinytensor as tt


def main():
    x = tt.arange(6.0).view(2, 3)
    assert tt.cat([x, x]).sort(descending=True).values.sum().item() == 30
    assert tt.linalg.inv(2 * tt.eye(20)).trace().item() == 10 and tt.fft.fft(tt.ones(4))[0].item() == 4
    assert tt.rand(3).numpy().shape == (3,) and tt.distributions.Normal(0.0, 1.0).mode.item() == 0
    assert tt.special.bessel_j0(tt.zeros(1)).item() == 1  # in SciPy
    assert x.__array_namespace__().sum(x).item() == 15 and "<table" in x._repr_html_()

    model = tt.nn.Sequential(tt.nn.Conv1d(2, 4, 3), tt.nn.Flatten(0), tt.nn.Softmax(0))
    with tempfile.TemporaryDirectory() as folder:
        for name in "model.pt", "model.safetensors", "model.npz":
            tt.save(model.state_dict(), os.path.join(folder, name))
            model.load_state_dict(tt.load(os.path.join(folder, name)))
    assert abs(model(x).sum().item() - 1) < 1e-6

    loader = tt.utils.data.DataLoader(tt.utils.data.TensorDataset(x), num_workers=1, multiprocessing_context="spawn")
    assert tt.cat([row for (row,) in loader]).equal(x)

    from importlib.metadata import version

    from tinytensor import compat

    compat.install()
    assert __import__("torch.nn.functional").nn.functional.relu(-x).sum().item() == 0 and version("torch") == "2.13.0"
    print("The frozen program works")


if __name__ == "__main__":
    multiprocessing.freeze_support()
    main()
