import io

import numpy as np
import pytest
from support import assert_same, noise

import tinytensor as tt

Image = pytest.importorskip("PIL.Image")


@pytest.mark.parametrize(("shape", "dtype"), [
    ((4, 5), "uint8"), ((4, 5, 3), "uint8"), ((4, 5, 4), "uint8"), ((4, 5), "uint16"), ((4, 5), "int32"),
    ((4, 5), "float32"), ((4, 5), "bool"),
])
def test_pillow_in_and_out(shape, dtype):
    pixels = noise(shape, dtype)
    image = Image.fromarray(pixels)
    tensor = tt.feed(image)
    assert_same(tensor, pixels)
    assert_same(tt.feed([image, image], tt.float32), np.array([pixels, pixels], np.float32))
    assert Image.fromarray(tensor.transpose(0, 1).numpy()) == image.transpose(Image.Transpose.TRANSPOSE)


def test_a_bilevel_image_whose_true_is_255():
    mask = tt.feed(Image.new("1", (3, 2), 255))
    assert mask.sum().item() == 6 and tt.equal(mask, tt.ones(2, 3, dtype=tt.bool))
    assert not (~mask).any() and (mask == tt.tensor(True)).all() and (mask & tt.tensor(True)).all()


def test_an_image_file_goes_into_a_batch():
    file, pixels, batch = io.BytesIO(), noise((4, 5, 3), "uint8"), tt.zeros(2, 3, 4, 5)
    Image.fromarray(pixels).save(file, "PNG")
    with Image.open(file) as image:
        tt.feed(image, out=batch[1].permute(1, 2, 0))
    assert_same(batch[1], pixels.transpose(2, 0, 1).astype("float32"))


@pytest.mark.parametrize("draw", [
    lambda axes, wrap: axes.plot(wrap(noise(9))),
    lambda axes, wrap: axes.plot(wrap(np.arange(9)), wrap(noise((2, 9)).T)),
    lambda axes, wrap: axes.imshow(wrap(noise((4, 5)).T)),
    lambda axes, wrap: axes.imshow(wrap(noise((4, 5), "bool"))),
    lambda axes, wrap: axes.imshow(wrap(noise((3, 4, 5), "uint8").transpose(1, 2, 0))),
    lambda axes, wrap: axes.scatter(wrap(noise(9)), wrap(noise(9, seed=1)), c=wrap(noise(9, seed=2))),
    lambda axes, wrap: axes.hist(wrap(noise(99))),
], ids=["plot", "plot columns", "imshow", "imshow mask", "imshow colour", "scatter", "hist"])
def test_matplotlib_draws_a_tensor_as_it_does_an_ndarray(draw):
    figures = pytest.importorskip("matplotlib.figure")

    def pixels(wrap):
        figure, file = figures.Figure((2, 2), 40), io.BytesIO()
        draw(figure.subplots(), wrap)
        figure.savefig(file, format="raw")
        return file.getvalue()

    assert pixels(tt.from_numpy) == pixels(np.asarray)


def test_pillow_takes_a_tensor_as_bytes():
    pixels = tt.arange(480 * 640 * 3).byte().view(480, 640, 3)
    assert tt.equal(tt.feed(pytest.importorskip("PIL.Image").frombytes("RGB", (640, 480), pixels)), pixels)


@pytest.mark.parametrize("plot", [
    "plot(x)", "plot(x[:, 0], x)", "boxplot(x)", "hist(x)", "violinplot(x)", "imshow(x)", "contourf(x)", "eventplot(x)",
    "scatter(x[:, 0], x[:, 1], c=x[:, 2])", "errorbar(x[0], x[1], x[2])", "stackplot(x[0], x[1:3])",
])
def test_matplotlib_draws_what_it_draws_of_an_ndarray(plot):
    figures = pytest.importorskip("matplotlib.figure")

    def pixels(x):
        figure, file = figures.Figure((2, 2), 40), io.BytesIO()
        eval(f"axes.{plot}", {"axes": figure.subplots(), "x": x})
        figure.savefig(file, format="raw")
        return file.getvalue()

    assert pixels(tt.feed(noise((12, 4)))) == pixels(noise((12, 4)))


def test_to_numpy_shares_unless_told_otherwise():
    tensor = tt.ones(2)
    assert np.shares_memory(tensor.to_numpy(), tensor.numpy()) and tensor.to_numpy("int8").dtype == np.int8
    assert not np.shares_memory(tensor.to_numpy(copy=True), tensor.numpy())
