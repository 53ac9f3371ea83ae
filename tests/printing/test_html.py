import itertools
import math
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import output_of

import tinytensor as tt
from tinytensor._printing import footprint
from tinytensor._printing import html as display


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
    assert parsed(tensor).find("details").get("open") is None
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
def test_a_huge_tensor_is_neither_read_nor_copied(tensor, summary):
    before = tt.memory_stats()["allocations"]
    assert len(tensor._repr_html_()) < 100_000
    assert tt.memory_stats()["allocations"] == before
    assert summary in text_of(tensor)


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
