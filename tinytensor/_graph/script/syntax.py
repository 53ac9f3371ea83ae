"""Parse the text that PyTorch prints. Python's parser makes the tree, and nothing ever compiles that."""

from __future__ import annotations

import ast
import re
from typing import Any, TypeAlias

from tinytensor._serialization.errors import LoadError

Type: TypeAlias = tuple[Any, ...]  # a name, and then the types in its brackets

DEEPEST_BRACKETS = 32
STRING = re.compile(r'''"(?:[^"\\\n\r\0]|\\["'\\abfnrtv0-7])*+"''')
# PyTorch prints none of these. Without them only brackets and indents, of which it takes 100, make the parser recurse.
FOREIGN = re.compile(r'''[^\w \n.,:=()\[\]{}"+>-]|[\w"]"|[-+] *[-+]|\b(?:lambda|elif|not|else(?!:))\b''', re.ASCII)
BRACKETS = str.maketrans("[]{}", "()()")


def parse(source: bytes) -> list[ast.stmt]:
    text = source.decode("latin-1")  # a string may have its bytes as they are, or as escapes
    bare = STRING.sub('"', text).replace(",\n", ",")
    if foreign := FOREIGN.search(bare):
        raise LoadError(f"its code has {foreign[0]!r}, which is not TorchScript as PyTorch saves it")
    brackets = re.sub(r"[^()\n]+", "", bare.translate(BRACKETS))
    for _ in range(DEEPEST_BRACKETS):
        brackets = brackets.replace("()", "")
    if brackets.strip("\n"):
        raise LoadError(f"its code has brackets that are left open, or nested more than {DEEPEST_BRACKETS} deep")
    return ast.parse(text, "its code").body


def unexpected(node: ast.AST) -> LoadError:
    return LoadError(f"its code has {ast.unparse(node)[:100]!r}, which is damaged or not supported")


def dotted(node: ast.AST) -> str:
    """Such as "torch.add". Empty for any other expression."""
    if type(node) is ast.Attribute and (start := dotted(node.value)):
        return f"{start}.{node.attr}"
    return node.id if type(node) is ast.Name else ""


def text_of(node: ast.AST) -> str:
    if type(node) is not ast.Constant or type(node.value) is not str:
        raise unexpected(node)
    return node.value.encode("latin-1").decode(errors="surrogateescape")


def type_of(node: ast.expr | None) -> Type:
    match node:
        case ast.Subscript(ast.Name(name), ast.Tuple(parts)):
            return name, *map(type_of, parts)
        case ast.Subscript(ast.Name(name), part):
            return name, type_of(part)
        case ast.Constant(None):
            return ("NoneType",)
    return ("Any",) if node is None else (dotted(node),)


def type_text(kind: Type) -> str:
    return f"{kind[0]}[{', '.join(map(type_text, kind[1:]))}]" if kind[1:] else kind[0]
