from typing import TypeVar

_Result = TypeVar("_Result")

def delivered(result: _Result, out: object, cast: bool = False) -> _Result: ...
