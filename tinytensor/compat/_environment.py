"""Write our `torch` into an environment, as "Recording installed projects" specifies, and hold pip to it."""

import argparse
import base64
import configparser
import csv
import hashlib
import locale
import os
import re
import shutil
import sys
import sysconfig
from importlib.machinery import PathFinder
from pathlib import Path

from tinytensor._serialization.replacing import write_file
from tinytensor.compat._distribution import BUNDLED, version_on_path, versions_in

NUMBER = r"(0|[1-9][0-9]*)"
VERSION = rf"{NUMBER}(\.{NUMBER})*((a|b|rc){NUMBER})?(\.post{NUMBER})?(\.dev{NUMBER})?(\+[a-z0-9]+(\.[a-z0-9]+)*)?"
SITE = Path(sysconfig.get_path("purelib"))

# pip's `constraint` setting would replace the user's or the system's, and yield to PIP_CONSTRAINT. A file of
# requirements that names a constraint adds to them all.
SETTINGS = Path(sys.prefix, "pip.ini" if os.name == "nt" else "pip.conf")
PINS = Path(sys.prefix, "share", "tinytensor")
OUR_SETTING = r"(?m)^[ \t]*requirement = file:\S*/share/tinytensor/requirements\.txt\n"
# `pip uninstall torch` cannot edit the settings, and a missing file would stop pip. So the constraint stays, but holds
# only while the distribution's `.pth` file sets this variable, which pip expands.
SWITCH = "TINYTENSOR_TORCH_PLATFORM"


def settings_without_pin() -> str:
    """The text is edited, because `configparser` would drop its comments."""
    text = SETTINGS.read_text() if SETTINGS.exists() else ""
    without, count = re.subn(OUR_SETTING, "", text)
    return re.sub(r"(?m)^\[install\]\s*\Z", "", without) if count else text


def settings_with_pin() -> str:
    text = settings_without_pin()
    parser = configparser.RawConfigParser()
    parser.read_string(text, str(SETTINGS))
    if any(parser.has_option(section, "requirement") for section in ("global", "install")):
        raise RuntimeError(f"{SETTINGS} sets `requirement`, which is needed to keep PyTorch out; remove that first")
    if text and not text.endswith("\n"):
        text += "\n"
    if not parser.has_section("install"):
        text += "[install]\n"
    line = f"requirement = {(PINS / 'requirements.txt').as_uri()}\n"
    # It is indented as the next line is, or that would continue it.
    return re.sub(r"(?m)^[ \t]*\[install\].*\n(?:[ \t]*(?:[#;].*)?\n)*([ \t]*)",
                  lambda found: found[0] + line + found[1], text, count=1)


def save_settings(text: str) -> None:
    """A full disk leaves the old ones whole."""
    data = text.replace("\n", os.linesep).encode(locale.getpreferredencoding(False))
    write_file(str(SETTINGS), lambda write: write(data))


def files_of(version: str) -> dict[str, bytes]:
    """By their paths from site-packages. They are those of `_path`, under another version."""
    (bundled,) = versions_in(BUNDLED)
    files = {
        f"torch-{version}.dist-info/{path.name}": path.read_text().replace(bundled, version).encode()
        for path in sorted(Path(BUNDLED, f"torch-{bundled}.dist-info").iterdir())
    }
    files["tinytensor-torch.pth"] = f"import os, sys; os.environ[{SWITCH!r}] = sys.platform\n".encode()
    return files | {"torch.py": Path(BUNDLED, "torch.py").read_bytes()}


def record_of(name: str, data: bytes) -> tuple[str, str, int]:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return name, f"sha256={digest}", len(data)


def check_environment(may_break_system: bool) -> None:
    spec = PathFinder.find_spec("torch")
    if spec and spec.origin and not version_on_path():
        raise RuntimeError(f"PyTorch is installed, as {spec.origin}; run `pip uninstall torch` first")
    is_managed = sys.prefix == sys.base_prefix and Path(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED").exists()
    if is_managed and not may_break_system:
        raise RuntimeError("the system manages this Python; use a virtual environment, or --break-system-packages")
    for path in SITE, SETTINGS, PINS:
        if not os.access(next(each for each in (path, *path.parents) if each.exists()), os.W_OK):
            raise RuntimeError(f"{path} cannot be written; use a virtual environment")


def install(version: str) -> None:
    files, settings = files_of(version), settings_with_pin()
    uninstall()
    record = f"torch-{version}.dist-info/RECORD"
    (SITE / record).parent.mkdir(parents=True, exist_ok=True)
    with open(SITE / record, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([*(record_of(*item) for item in files.items()), (record, "", "")])
    for name, data in files.items():
        (SITE / name).write_bytes(data)
    PINS.mkdir(parents=True)
    (PINS / "constraints.txt").write_text(f'torch=={version}; sys_platform == "${{{SWITCH}}}"\n')
    (PINS / "requirements.txt").write_text("-c constraints.txt\n")
    save_settings(settings)


def uninstall() -> bool:
    """Whether there was anything to remove. It never touches PyTorch."""
    is_pinned = PINS.exists()
    if SETTINGS.exists() and (settings := settings_without_pin()) != SETTINGS.read_text():
        save_settings(settings)
        if not settings:
            SETTINGS.unlink()
    if is_pinned:
        shutil.rmtree(PINS)
    versions = versions_in(str(SITE)) if SITE.exists() else []
    for version in versions:
        for path in *(SITE / name for name in files_of(version)), *SITE.glob("__pycache__/torch.*.pyc"):
            path.unlink(missing_ok=True)
        shutil.rmtree(SITE / f"torch-{version}.dist-info")
    return is_pinned or bool(versions)


def main(description: str) -> None:
    parser = argparse.ArgumentParser("python -m tinytensor.compat", description=description)
    commands = parser.add_subparsers(dest="command", required=True)
    adding = commands.add_parser("install", help="have pip and `import torch` take tinytensor for PyTorch")
    adding.add_argument("--version", default=versions_in(BUNDLED)[0], help="the one to report (default: %(default)s)")
    adding.add_argument("--break-system-packages", action="store_true", help="even if the system manages this Python")
    commands.add_parser("uninstall", help="undo that")
    options = parser.parse_args()
    try:
        if options.command == "uninstall":
            print("Removed tinytensor's torch" if uninstall() else "tinytensor's torch is not installed")
            return
        if not re.fullmatch(VERSION, options.version):
            parser.error(f"expected a version such as 2.8.0, got {options.version!r}")
        version = options.version if "+" in options.version else f"{options.version}+tinytensor"
        check_environment(options.break_system_packages)
        install(version)
    except (RuntimeError, OSError, UnicodeError, configparser.Error) as error:
        sys.exit(f"{options.command}: {error}")
    print(f"Installed torch {version}, which is tinytensor, in {SITE}\n"
          "pip will keep it. uv reads no settings from an environment, and needs this line in uv.toml:\n"
          f'  constraint-dependencies = ["torch=={version}"]')
