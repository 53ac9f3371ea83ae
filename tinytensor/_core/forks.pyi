from contextlib import AbstractContextManager

fork_guard: AbstractContextManager[None, None]
