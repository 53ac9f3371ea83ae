"""What `help`, IPython's `?` and completion show."""

import inspect
import pydoc
import re

import pytest

import tinytensor as tt

CLASSES = [tt.Tensor, tt.TensorDeque, tt.UntypedStorage, tt.Generator]


def public_callables():
    for owner in tt, tt.linalg, tt.fft, tt.nn.functional, *CLASSES:
        for name in getattr(owner, "__all__", dir(owner)):
            if not name.startswith("_") and inspect.isroutine(member := getattr(owner, name)):
                yield f"{owner.__name__}.{name}", member


def has_real_signature(function):
    try:
        return str(inspect.signature(function)) not in ("(*args, **kwargs)", "(self, /, *args, **kwargs)")
    except ValueError:
        return False


def test_everything_public_has_a_signature_and_a_docstring():
    assert [name for name, member in public_callables() if not (has_real_signature(member) and member.__doc__)] == []


@pytest.mark.parametrize("cls", CLASSES)
def test_a_class_has_a_signature(cls):
    assert has_real_signature(cls)


@pytest.mark.parametrize(("subject", "expected"), [
    ("tt.exp", "(input, *, out=None)"), ("tt.zeros", "*sizes,"), ("x.view", "(*"), ("x.mul_", "(other)"),
    ("x.sum", "(dim=None, keepdim=False, "), ("tt.TensorDeque().append", "append("),
])
def test_help_and_ipython_show_the_signature(subject, expected):
    found = eval(subject, {"tt": tt, "x": tt.ones(2)})
    assert expected in pydoc.render_doc(found, renderer=pydoc.plaintext)
    inspector = pytest.importorskip("IPython.core.oinspect").Inspector(theme_name="nocolor")
    info = inspector.info(found, subject)
    assert expected in re.sub(r"\n *", " ", info["definition"]).replace("( ", "(")


def test_completion_offers_methods_and_keywords():
    completer = pytest.importorskip("IPython.core.completer").IPCompleter(namespace={"tt": tt, "x": tt.ones(2)})
    assert "keepdim" in completer._default_arguments(tt.sum)
    assert any(match.endswith("softmax") for match in completer.attr_matches("x.soft"))
