EXTENDS: dict[str, str]
UNPROVEN: tuple[str, ...]
available: tuple[str, ...]
instruction_set: str
