"""Take the tensors of dtypes that we lack out of a loaded checkpoint. Only then is it known what they are called."""

from typing import Any

LONGEST_PATH = 500  # a small file could otherwise make huge paths, and very many


class LeftOut:
    """Stands for such a dtype, or a tensor of it."""

    def __init__(self, dtype: str) -> None:
        self.dtype = dtype


def prune(checkpoint: object, left_out: dict[str, str]) -> Any:
    """A dict or set loses the entry. Elsewhere it becomes None, so that the other items keep their places."""
    done: dict[int, tuple[object, object]] = {}  # each object is held, so that its id is not used again

    def visit(value: Any, path: str) -> Any:
        path = path[-LONGEST_PATH:]
        if isinstance(value, LeftOut):
            left_out[path] = value.dtype
            return None
        if id(value) in done:
            return done[id(value)][1]
        done[id(value)] = value, value
        if isinstance(value, dict):
            for position, (key, item) in enumerate(list(value.items())):
                label = label_of(key, position)
                inner = f"{path}[{label}]" if path else label
                if visit(key, inner) is not key or ((kept := visit(item, inner)) is None and item is not None):
                    del value[key]
                elif kept is not item:
                    value[key] = kept
        elif isinstance(value, list | tuple | set | frozenset):
            items = [visit(item, f"{path}[{position}]") for position, item in enumerate(value)]
            if any(new is not old for new, old in zip(items, value, strict=True)):
                done[id(value)] = value, with_items(value, items)
        if not callable(value) and isinstance(attributes := getattr(value, "__dict__", None), dict):
            for name, item in list(attributes.items()):
                attributes[name] = visit(item, f"{path}.{str(name)[-LONGEST_PATH:]}")
        return done[id(value)][1]

    return visit(checkpoint, "")


def label_of(key: object, position: int) -> str:
    if isinstance(key, str):
        return repr(key[-LONGEST_PATH:])
    return repr(key) if isinstance(key, int) and key.bit_length() <= 64 else f"<key {position}>"


def with_items(container: Any, items: list[Any]) -> Any:
    if isinstance(container, list):
        container[:] = items
        return container
    if isinstance(container, tuple):
        return getattr(container, "_make", type(container))(items)
    return type(container)(new for new, old in zip(items, container, strict=True) if not isinstance(old, LeftOut))
