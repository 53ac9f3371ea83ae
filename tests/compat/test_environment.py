"""`python -m tinytensor.compat`, in fresh environments, with the real pip and an index of tiny wheels."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib.machinery import PathFinder
from pathlib import Path

import pytest
from support import PACKAGE, posix_only

PIP = PathFinder.find_spec("pip")  # were setuptools' finder asked for pip, it would stop serving its distutils
pytestmark = [posix_only, pytest.mark.skipif(not PIP, reason="needs pip")]

WHEELS = {
    "torch-2.13.0": [], "torch-2.14.0": [], "vision-1": ["torch==2.13.0"], "vision-2": ["torch==2.14.0"],
    "library-1": ["torch[opt-einsum]>=2"], "opt_einsum-1": [], "opt_einsum-2": [],
}
REPORT = "import torch, importlib.metadata as m; print(torch.__version__, m.version('torch'), torch.ones(1).dtype)"


class Environment:
    def __init__(self, folder):
        self.folder, self.prefix = folder, folder / "an env"
        venv.create(self.prefix, symlinks=True)
        self.site = Path(sysconfig.get_path("purelib", "venv", {"base": self.prefix}))
        self.settings = self.prefix / "pip.conf"
        for name in "tinytensor", "pip":  # and not the rest of this environment, which may have PyTorch
            (self.site / name).symlink_to(PACKAGE if name == "tinytensor" else Path(PIP.origin).parent)
        for name, needs in WHEELS.items():
            project, version = name.split("-")
            with zipfile.ZipFile(folder / f"{name}-py3-none-any.whl", "w") as wheel:
                wheel.writestr(f"{project}/__init__.py", "")
                wheel.writestr(f"{name}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {project}\n"
                               f"Version: {version}\n" + "".join(f"Requires-Dist: {need}\n" for need in needs))
                wheel.writestr(f"{name}.dist-info/WHEEL",
                               "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
                wheel.writestr(f"{name}.dist-info/RECORD", "")

    def run(self, *command, fails=False, **variables):
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "UV_", "PYTHONPATH"))}
        done = subprocess.run(command, cwd=self.folder, env=kept | variables, capture_output=True, text=True)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return (done.stdout + done.stderr).strip()

    def python(self, *arguments, **options):
        return self.run(self.prefix / "bin/python", *arguments, **options)

    def compat(self, *arguments, **options):
        return self.python("-m", "tinytensor.compat", *arguments, **options)

    def pip(self, *arguments, **options):
        return self.python("-m", "pip", "--disable-pip-version-check", *arguments, **options)

    def add(self, *arguments, **options):
        return self.pip("install", "--no-index", "--find-links", self.folder, *arguments, **options)

    def installed(self):
        return sorted(path.name.removesuffix(".dist-info") for path in self.site.glob("*.dist-info"))

    def files(self):
        return {path: path.read_bytes() for path in self.prefix.rglob("*") if path.is_file() and not path.is_symlink()}


@pytest.fixture
def env(tmp_path):
    return Environment(tmp_path)


def test_pip_keeps_it_until_pip_removes_it(env):
    env.compat("install")
    (env.folder / "own.txt").write_text("opt-einsum<2\n")
    env.add("--upgrade", "--upgrade-strategy=eager", "torch", "vision", "library", PIP_CONSTRAINT="own.txt")
    assert env.installed() == ["library-1", "opt_einsum-1", "torch-2.13.0+tinytensor", "vision-1"]
    assert "+tinytensor" in env.add("vision==2", fails=True)
    env.add("--force-reinstall", "vision", fails=True)
    env.pip("check")
    assert env.python("-c", REPORT) == "2.13.0+tinytensor 2.13.0+tinytensor torch.float32"

    env.pip("uninstall", "--yes", "torch")
    assert not list(env.site.glob("*torch*"))
    env.add("torch")
    assert "torch-2.14.0" in env.installed()
    before = env.files()
    assert "PyTorch is installed" in env.compat("install", fails=True)
    assert env.files() == before
    env.compat("uninstall")
    assert "torch-2.14.0" in env.installed() and not env.settings.exists()


@pytest.mark.parametrize("settings", [
    "# mine\n[global]\nconstraint = own.txt\n", "[install]\n# mine\n  constraint = own.txt\n[list]\nformat = json\n",
])
def test_the_users_settings_stay_in_force_and_come_back(env, settings):
    env.settings.write_text(settings)
    (env.folder / "own.txt").write_text("opt-einsum<2\n")
    before = env.files()
    env.compat("install", "--version", "2.14.0")
    env.compat("install")
    assert "Would install opt_einsum-1 vision-1" in env.add("--dry-run", "vision", "opt-einsum")
    env.python("-c", "import torch")
    env.compat("uninstall")
    assert env.files() == before
    assert "is not installed" in env.compat("uninstall")


@pytest.mark.parametrize(("given", "reported"), [("2.8.0", "2.8.0+tinytensor"), ("2.8.0+cpu", "2.8.0+cpu")])
def test_the_version_is_the_same_everywhere(env, given, reported):
    env.compat("install", "--version", given)
    for start in "", "import tinytensor.compat; tinytensor.compat.install(); ":
        assert env.python("-c", start + REPORT) == f"{reported} {reported} torch.float32"


def test_a_refusal_changes_nothing(env):
    env.settings.write_text("[install]\nrequirement = mine.txt\n")
    before = env.files()
    assert "expected a version" in env.compat("install", "--version", "latest", fails=True)
    assert "sets `requirement`" in env.compat("install", fails=True)
    assert env.files() == before


def test_a_write_that_fails_leaves_the_settings_whole(env):
    env.settings.write_text(settings := "# mine\n" * 2000)
    limited = "import resource, runpy; resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)); "
    command = limited + "runpy.run_module('tinytensor.compat', run_name='__main__')"
    assert "too large" in env.python("-B", "-c", command, "install", fails=True)
    assert env.settings.read_text() == settings


def test_it_says_so_if_tinytensor_is_gone(env):
    env.compat("install")
    (env.site / "tinytensor").unlink()
    assert "stands for tinytensor, which is gone" in env.python("-c", "import torch", fails=True)


def test_uv_keeps_it_with_the_line_that_is_printed(env):
    uv = shutil.which("uv", path=os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()]))
    if uv is None:
        pytest.skip("needs uv")
    (env.folder / "uv.toml").write_text(env.compat("install").splitlines()[-1])
    options = "--python", env.prefix / "bin/python", "--no-cache", "--offline"
    for upgrade in [], ["--upgrade"]:
        env.run(uv, "pip", "install", *options, *upgrade, "--no-index", "--find-links", env.folder, "vision", "library")
        assert env.installed() == ["library-1", "opt_einsum-2", "torch-2.13.0+tinytensor", "vision-1"]
    env.run(uv, "pip", "check", *options)
    env.run(uv, "pip", "uninstall", *options, "torch")
    assert not list(env.site.glob("*torch*"))
