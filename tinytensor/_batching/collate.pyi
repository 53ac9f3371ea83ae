from collections.abc import Iterable, Mapping
from typing import Any

default_collate_fn_map: dict[Any, Any]
usual_collate_fn_map: dict[Any, Any]

def collate_by_type(batch: Iterable[object], handlers: Mapping[Any, Any] | None) -> Any: ...
