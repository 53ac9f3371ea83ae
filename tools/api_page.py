"""docs/api/, from the signatures and docstrings of the built package."""

import inspect
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import tinytensor

FOLDER = Path("docs/api")
# Each page's modules. `Tensor` has a page of its own.
PAGES = {
    "tinytensor": [""], "linalg": ["linalg"], "fft": ["fft"], "special": ["special"], "signal": ["signal.windows"],
    "nn": ["nn"], "nn.functional": ["nn.functional"], "nn.init": ["nn.init"],
    "nn.utils": ["nn.utils", "nn.utils.parametrizations", "nn.utils.parametrize", "nn.utils.rnn"],
    "utils.data": ["utils.data"], "distributions": ["distributions"], "compat": ["compat"], "testing": ["testing"],
    "serialization": ["serialization"], "overrides": ["overrides"], "profiler": ["profiler"],
    "export": ["export"], "jit": ["jit"], "cuda": ["cuda"],
}
INDEX = """\
# API reference

Every public function, class and method, by module. A call behaves as PyTorch's of the same name, but for
[the differences](../differences.md). Most methods of `Tensor` are described once, as functions of `tinytensor`.
`tinytensor.array_api` has [its own page](../array-api.md).

The text is that of `help()`; `python -m tools.describe` writes it here.
"""
IMPORTS = """\
The examples assume:

```pycon
>>> import numpy as np
>>> import tinytensor as tt

```"""


def is_exported(cls: type) -> bool:
    return cls.__name__ in getattr(sys.modules[cls.__module__], "__all__", ())


def public_members(owner: Any) -> dict[str, Any]:
    if hasattr(owner, "__all__"):
        return {name: getattr(owner, name) for name in sorted(owner.__all__, key=str.lower)}
    members = {name: member for name, member in inspect.getmembers(owner) if not name.startswith("_")}
    if inspect.isclass(owner):
        bases = [tuple, *(base for base in owner.__mro__[1:] if is_exported(base))]
        return {name: member for name, member in members.items()
                if not any(hasattr(base, name) for base in bases) and inspect.getdoc(member)}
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


def describe(owner: Any, title: str, seen: dict[int, tuple[str, Any]]) -> Iterator[str]:
    """A section. What has been described under another name is only listed."""
    entries, constants, aliases, repeats, in_place, classes = [], [], [], [], [], []
    for name, member in public_members(owner).items():
        if inspect.ismodule(member):
            continue
        declaration = getattr(member, "_declaration", None)
        first_name = declaration.name if declaration else seen.get(id(member), (name,))[0]
        if getattr(member, "_in_place", False):
            in_place.append(f"`{name}`")
        elif first_name != name:
            aliases.append(f"`{name}` for `{first_name}`")
        elif id(declaration or member) in seen:
            function = getattr(tinytensor, name, None)
            is_top_level = getattr(function, "_declaration", function) is (declaration or member)
            repeats.append(f"[`{name}`](tinytensor.md#{name.lower()})" if is_top_level else f"`{name}`")
        elif inspect.isclass(member) and not issubclass(member, BaseException):
            if member is not tinytensor.Tensor:
                classes.append((member, name))
        elif callable(member) or inspect.isdatadescriptor(member):
            seen[id(declaration or member)] = name, member  # kept alive, or a bound method's id could come again
            heading = f"{title}.{name}".removeprefix("tinytensor.")
            entries += [f"### {heading}", f"`{name}{parameters_of(member)}`", as_markdown(inspect.getdoc(member) or "")]
        else:
            constants.append(f"`{name}`")
    yield f"## {title}"
    if inspect.isclass(owner):
        yield f"`{title}{parameters_of(owner)}`" if parameters_of(owner) else ""
    yield as_markdown(inspect.getdoc(owner) or "")
    yield f"Constants: {', '.join(constants)}." if constants else ""
    has_functions = owner is tinytensor.Tensor or inspect.ismodule(owner)
    same = "The same as the functions of these names" if has_functions else "As described for an earlier class"
    yield f"{same}: {', '.join(repeats)}." if repeats else ""
    yield f"Other names: {', '.join(aliases)}." if aliases else ""
    yield f"In place, with the arguments of the form without `_`: {', '.join(in_place)}." if in_place else ""
    yield from entries
    for cls, name in classes:
        yield from describe(cls, name, seen)


def page(name: str, blocks: list[str]) -> str:
    sections = [block[3:] for block in blocks if block.startswith("## ")]
    contents = " ·\n".join(f"[{title}](#{title.lower().replace('.', '')})" for title in sections)
    parts = [f"# API: {name}", IMPORTS, contents if len(sections) > 1 else "", *blocks]
    return "\n\n".join(filter(None, parts)) + "\n"


def files() -> dict[Path, str]:
    seen: dict[int, tuple[str, Any]] = {}
    pages = {}
    for name, suffixes in PAGES.items():
        modules = [import_module(f"tinytensor.{suffix}".rstrip(".")) for suffix in suffixes]
        pages[name] = [block for module in modules for block in describe(module, module.__name__, seen)]
        if name == "tinytensor":
            pages["Tensor"] = list(describe(tinytensor.Tensor, "Tensor", seen))
    listing = "".join(f"- [`{name}`]({name}.md)\n" for name in pages)
    return {FOLDER / "index.md": f"{INDEX}\n{listing}"} | {
        FOLDER / f"{name}.md": page(name, blocks) for name, blocks in pages.items()
    }
