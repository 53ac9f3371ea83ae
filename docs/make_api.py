"""Write docs/api.md from the signatures and docstrings of the installed package."""

import argparse
import inspect
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import tinytensor

PAGE = Path(__file__).resolve().with_name("api.md")
SUBMODULES = ["linalg", "fft", "nn.functional", "nn.utils.rnn", "utils.data", "testing", "cuda"]
INTRODUCTION = """\
# API reference

`python docs/make_api.py` writes this page from the docstrings.
`tinytensor.array_api` has [its own page](array-api.md).

```pycon
>>> import numpy as np
>>> import tinytensor as tt

```"""


def public_members(owner: Any) -> dict[str, Any]:
    if hasattr(owner, "__all__"):
        return {name: getattr(owner, name) for name in sorted(owner.__all__, key=str.lower)}
    members = {name: member for name, member in inspect.getmembers(owner) if not name.startswith("_")}
    if inspect.isclass(owner):
        return {name: member for name, member in members.items() if not hasattr(tuple, name)}
    return {name: member for name, member in members.items() if getattr(member, "__module__", "") == owner.__name__}


def parameters_of(member: Any) -> str:
    """Without annotations, which only some functions have at run time."""
    try:
        signature = inspect.signature(member)
    except (TypeError, ValueError):  # a property, or a compiled class
        return ""
    bare = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
    return re.sub(r"<(?:\w+ )?(\w+)[^>]*>", r"\1", str(inspect.Signature(bare)))


def as_markdown(docstring: str) -> str:
    """A doctest's output ends at a blank line, so one goes before the closing fence."""
    paragraphs = []
    for paragraph in docstring.split("\n\n"):
        prose, prompt, example = paragraph.partition(">>> ")
        paragraphs += [prose.rstrip(), f"```pycon\n{prompt}{example}\n\n```" if prompt else ""]
    return "\n\n".join(filter(None, paragraphs))


def describe(owner: Any, title: str, seen: dict[int, str]) -> Iterator[str]:
    """A section. What has been described under another name is only listed."""
    entries, constants, repeats, classes = [], [], [], []
    for name, member in public_members(owner).items():
        if inspect.ismodule(member):
            continue
        if id(member) in seen:
            repeats.append(f"`{name}`" if seen[id(member)] == name else f"`{name}` (`{seen[id(member)]}`)")
        elif inspect.isclass(member) and not issubclass(member, BaseException):
            classes.append((member, name))
        elif callable(member) or inspect.isdatadescriptor(member):
            seen[id(member)] = name
            heading = f"{title}.{name}".removeprefix("tinytensor.")
            entries += [f"### {heading}", f"`{name}{parameters_of(member)}`", as_markdown(inspect.getdoc(member) or "")]
        else:
            constants.append(f"`{name}`")
    yield f"## {title}"
    if inspect.isclass(owner):
        yield f"`{title}{parameters_of(owner)}`" if parameters_of(owner) else ""
    yield as_markdown(inspect.getdoc(owner) or "")
    yield f"Constants: {', '.join(constants)}." if constants else ""
    yield f"The same as the functions of these names: {', '.join(repeats)}." if repeats else ""
    yield from entries
    for cls, name in classes:
        yield from describe(cls, name, seen)


def page() -> str:
    seen: dict[int, str] = {}
    modules = [tinytensor, *(import_module(f"tinytensor.{name}") for name in SUBMODULES)]
    blocks = [block for module in modules for block in describe(module, module.__name__, seen) if block]
    contents = " ·\n".join(
        f"[{block[3:]}](#{block[3:].lower().replace('.', '')})" for block in blocks if block.startswith("## ")
    )
    return "\n\n".join([INTRODUCTION, contents, *blocks]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page is out of date")
    if not parser.parse_args().check:
        PAGE.write_text(page(), encoding="utf-8")
    elif not PAGE.exists() or PAGE.read_text(encoding="utf-8") != page():
        sys.exit("docs/api.md is out of date; run python docs/make_api.py")


if __name__ == "__main__":
    main()
