import base64
import itertools
import math
import re
import struct
import zlib
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import output_of

import tinytensor as tt
from tinytensor._printing import footprint
from tinytensor._printing import markup as display


def parsed(tensor):
    return ElementTree.fromstring(tensor._repr_html_())


def cells(tensor):
    return [cell.text for cell in parsed(tensor).iter("td")]


def shades(tensor):
    found = [re.search(r"rgba\((.*),(.*)\)", cell.get("style")) for cell in parsed(tensor).iter("td")]
    return [(match[1], float(match[2])) for match in found]


def text_of(tensor):
    return " ".join(parsed(tensor).itertext())


def test_the_facts_and_a_folded_storage():
    tensor = tt.arange(6, dtype=tt.int16).view(2, 3).t()
    assert "shape (3, 2) · tinytensor.int16 · strides (1, 3) · 12 B" in text_of(tensor)
    assert "0 2 4 1 3 5 No single stride steps through dims 0 and 1" in text_of(tensor)
    assert parsed(tensor).find(".//details").get("open") is None
    assert "<script" not in tensor._repr_html_()


@pytest.mark.parametrize(("tensor", "expected"), [
    (tt.tensor(2.5), ["2.5000"]),
    (tt.zeros(0, 3), []),
    (tt.tensor([True, False]), ["True", "False"]),
    (tt.tensor([1 - 2j]), ["1.-2.j"]),
    (tt.tensor([math.nan, -math.inf]), ["nan", "-inf"]),
    (tt.arange(4).view(2, 2)[::-1, ::-1], ["3", "2", "1", "0"]),
    (tt.arange(100), ["0", "1", "2", "3", "4", "⋯", "95", "96", "97", "98", "99"]),
    (tt.arange(8).view(2, 2, 2, 1, 1), ["0", "1", "6", "7"]),
    (tt.ones([1] * 64, dtype=tt.bfloat16), ["1."]),
])
def test_the_values(tensor, expected):
    assert cells(tensor) == expected


def test_shades_follow_sign_and_size():
    colours, strengths = zip(*shades(tt.tensor([-4, 0, 2, 4, math.nan])), strict=True)
    assert colours == (display.ORANGE, display.BLUE, display.BLUE, display.BLUE, display.PURPLE)
    assert strengths[1] < strengths[2] < strengths[3] == strengths[0]


@pytest.mark.parametrize("values", [[1.7e308, -1.7e308, 5e-324], [1.7e308 + 1.7e308j, 0], [0.0, 0.0]])
def test_extreme_values_have_valid_shades(values):
    dtype = tt.complex128 if isinstance(values[0], complex) else tt.float64
    assert all(0 < strength < 1 for _, strength in shades(tt.tensor(values, dtype=dtype)))


@pytest.mark.parametrize(("tensor", "summary"), [
    (tt.ones(1).expand(10**6, 10**6, 10**6), "covers 1 of 1 "),
    (tt.ones(2).expand([2] * 60), "covers 2 of 2 "),
    (tt.ones(10**6).unfold(0, 500_000, 1)[::-1], "covers 1,000,000 of 1,000,000 "),
    (tt.ones(10**6).as_strided((10**5, 10**5), (3, 5)), "lies within 799,993 of 1,000,000 "),
])
def test_of_a_huge_tensor_only_a_sample_is_read(tensor, summary):
    assert len(tensor._repr_html_()) < 100_000
    text = text_of(tensor)
    assert summary in text
    assert int(re.search(r"from 1 to 1 · mean 1 · 0 NaN \(in a sample of (.*?)\)", text)[1].replace(",", "")) <= 2**23


@pytest.mark.parametrize(("tensor", "expected"), [
    (tt.tensor([1, math.nan, 4, -math.inf]), "from 1 to 4 · mean 2.5 · 1 NaN · 1 infinite"),
    (tt.tensor([math.nan]), "1 NaN"),
    (tt.tensor([2**62 + 1, -3]), "from -3 to 4611686018427387905 · mean 2.306e+18"),
    (tt.tensor([2**64 - 1, 1], dtype=tt.uint64), "from 1 to 18446744073709551615 · mean 9.223e+18"),
    (tt.tensor([True, False, False, False]), "from False to True · mean 0.25"),
    (tt.tensor([3 + 4j]).conj(), "magnitudes from 5 to 5 · mean 5 · 0 NaN"),
    (tt.tensor([1.7e308, 1.7e308], dtype=tt.float64), "from 1.7e+308 to 1.7e+308 · mean 1.7e+308 · 0 NaN"),
    (tt.tensor([1.0, 2.0]).to(tt.float8_e4m3fn), "from 1 to 2 · mean 1.5 · 0 NaN"),
    (tt.arange(300_001.0).view(1, -1).t(), "from 0 to 3e+05 · mean 1.5e+05 · 0 NaN"),
])
def test_the_statistics(tensor, expected):
    assert parsed(tensor)[1].text == expected


def pictures(tensor):
    """Each as rows of pixels."""
    found = []
    for image in parsed(tensor).iter("img"):
        data = base64.b64decode(image.get("src").partition(",")[2])
        width, height = struct.unpack(">II", data[16:24])
        rows = tt.tensor(list(zlib.decompress(data[41:-16]))).view(height, -1)
        found.append(rows[:, 1:].view(height, width, 4))
    return found


@pytest.mark.parametrize("form", [
    lambda x: x, lambda x: x.permute(2, 0, 1), lambda x: x[None] / 255, lambda x: x.permute(2, 0, 1)[None].long(),
    lambda x: (x - 100.0) * 3,
])
def test_an_image_is_a_picture(form):
    image = (tt.arange(20 * 30 * 3) % 256).view(20, 30, 3).byte()
    picture, = pictures(form(image))
    assert tt.equal(picture[..., :3], image.long()) and (picture[..., 3] == 255).all()


def test_grey_batches_and_what_is_not_finite():
    batch = tt.full((40, 1, 1000, 500), 0.2)
    batch[1, 0, 0, 0] = math.nan
    found = pictures(batch)
    assert [picture.shape for picture in found] == [(125, 63, 4)] * 16
    assert (found[0][0, 0].tolist(), found[1][0, 0].tolist()) == ([51, 51, 51, 255], [190, 80, 220, 255])
    assert "purple is not finite; the first 16 of 40 images" in text_of(batch)
    assert pictures(tt.eye(16, dtype=tt.bool))[0][0, :2, 0].tolist() == [255, 0]


@pytest.mark.parametrize("shape", [(64, 64), (4, 19, 384), (64, 3, 7, 7), (8, 32, 32), (1000, 3), (2, 2, 3, 32, 32)])
def test_other_shapes_are_no_pictures(shape):
    assert not pictures(tt.rand(shape))


def test_a_module_is_a_tree_with_its_bytes_and_formats():
    blocks = tt.nn.ModuleList(tt.nn.Linear(64, 64, bias=False) for _ in range(5))
    model = tt.nn.ModuleDict({"blocks": tt.quantize(blocks), "tied": tt.nn.ModuleList([blocks[0]]),
                              "exact": tt.freeze(tt.nn.Linear(2, 3)), "norm": tt.nn.BatchNorm1d(2, device="meta")})
    lines = ["".join(line.itertext()) for line in parsed(model).iter("summary")]
    assert re.fullmatch(r"ModuleDict · 20,493 parameters · 2\d\.\d kB frozen int8 meta", lines[0])
    assert lines[2].startswith("0 … 4: 5 × Linear(in_features=64, out_features=64, bias=False) · 4,096 parameters")
    assert "running_mean: (2,) float32 buffer" in text_of(model)


def test_a_lazy_or_sparse_tensor_is_named_in_its_module():
    model = tt.nn.LazyLinear(2)
    model.register_buffer("edges", tt.eye(2).to_sparse())
    assert "weight: (?) float32  · 0 B   lazy" in text_of(model) and "sparse" in text_of(model)
    assert model.weight._repr_html_() is model.edges._repr_html_() is None


def test_a_users_text_stays_text_and_a_tree_is_bounded():
    attack = "<script>&</script>"
    odd = type(attack, (tt.nn.Module,), {"extra_repr": lambda self: attack})()
    odd.register_buffer(attack, tt.ones(1))
    model = tt.nn.ModuleDict({attack: odd})
    odd.parent = model
    assert text_of(model).count(attack) == 4 and parsed(model).find(".//script") is None
    wide = tt.nn.Sequential(*(tt.nn.Flatten(dim) for dim in range(3000)))
    assert text_of(wide).count("Flatten") < 2000 and "the rest is left out" in text_of(wide)


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(-13, 13)), max_size=4), st.integers(1, 60))
def test_coverage_matches_a_walk_over_every_element(dims, count):
    sizes, strides = [size for size, _ in dims], [stride for _, stride in dims]
    tensor = tt.arange(400).as_strided(sizes, strides, 200)
    places = tensor.flatten().tolist()
    low = min(places)
    assert footprint.extent(tensor) == range(low, max(places) + 1)
    assert footprint.first_positions(tensor, count) == {at: places.index(at) for at in places if at < low + count}
    if (runs := footprint.nested_runs(tensor)) is not None:
        for limit in -1, 0, count, 400:
            assert footprint.count_below(runs, limit) == sum(at < low + limit for at in set(places))
    evenly_spaced = len({after - at for at, after in itertools.pairwise(places)}) <= 1
    assert evenly_spaced == (not footprint.unmergeable_dims(tensor))


def test_the_display_loads_on_first_use():
    assert output_of("import sys, tinytensor; print('tinytensor._printing.html' in sys.modules)") == "False"
