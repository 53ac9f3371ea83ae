"""What the C compiler is, and what it builds for. It is asked, so the machine that runs it does not matter."""

import subprocess
from dataclasses import dataclass

REMEDY = (
    "tinytensor needs gcc 12 or later, or clang 14 or later, for x86-64 or aarch64. On Windows that is MinGW-w64's "
    "gcc, on the PATH: the kernels use vector extensions that Microsoft's compiler lacks."
)
MACHINES = {"__x86_64__": "x86_64", "__aarch64__": "aarch64"}
SYSTEMS = {"__linux__": "linux", "__APPLE__": "macos", "_WIN32": "windows"}


@dataclass(frozen=True)
class Toolchain:
    command: tuple[str, ...]
    is_gcc: bool
    system: str
    machine: str


def one_for_each_architecture(command: list[str]) -> list[list[str]]:
    """Apple's compiler takes several `-arch`, as for `universal2`. Each has kernels of its own."""
    positions = [i for i, word in enumerate(command) if word == "-arch"]
    rest = [word for i, word in enumerate(command) if i not in positions and i - 1 not in positions]
    return [[*rest, "-arch", name] for name in dict.fromkeys(command[i + 1] for i in positions)] or [command]


def identify(command: list[str]) -> Toolchain:
    try:
        listed = subprocess.run([*command, "-dM", "-E", "-x", "c", "-"], input="", capture_output=True, text=True)
    except OSError as error:
        raise SystemExit(f"The C compiler {command[0]} cannot be run: {error.strerror}. {REMEDY}") from None
    macros = {words[1]: words[-1] for words in map(str.split, listed.stdout.splitlines()) if words[:1] == ["#define"]}
    is_gcc = "__clang__" not in macros
    is_recent = int(macros.get("__GNUC__", 0)) >= 12 if is_gcc else int(macros["__clang_major__"]) >= 14
    systems, machines = ([name for macro, name in table.items() if macro in macros] for table in (SYSTEMS, MACHINES))
    if not (is_recent and systems and machines and macros["__SIZEOF_POINTER__"] == "8") or "_MSC_VER" in macros:
        raise SystemExit(f"{listed.stderr}The C compiler {command[0]} is not supported. {REMEDY}")
    return Toolchain(tuple(command), is_gcc, systems[0], machines[0])
