"""A library's compiled half is never loaded."""

import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES

import pytest
from support import EMULATED
from test_compat import under_compat


def test_torchvision_gets_our_operators_and_is_refused_the_rest_by_name():
    assert under_compat("""
        assert not hasattr(torch.ops.torchvision, "nms")
        torch.ops.load_library("/nowhere/torchvision/_C.so")
        torch.ops.load_library("/nowhere/torchvision/image_stable.so")
        with pytest.raises(NotImplementedError, match="torch.ops.torchvision.qnms is not available"):
            torch.ops.torchvision.qnms(torch.ones(1, 4), torch.ones(1), 0.5)
        with pytest.raises(NotImplementedError, match="replacement of torchvision::nms"):
            torch.library.impl("torchvision::nms", "cpu", print)
        for path in "/torchvision/video_reader.so", "/torchaudio/lib/libtorchaudio_sox.so", "/mmcv/_C.so":
            with pytest.raises(OSError, match="built for PyTorch's own library"):
                torch.ops.load_library(path)
        print(torch.ops.torchvision.nms.default(torch.eye(2).repeat_interleave(2, 1), torch.arange(2.0), 0.5).tolist(),
              len(torch.ops.image.read_file(pytest.__file__)) > 0)
    """) == "[1, 0] True"


def test_an_old_torchaudio_gets_answers_in_place_of_its_module(tmp_path):
    (tmp_path / "torchaudio" / "lib").mkdir(parents=True)
    (tmp_path / "torchaudio" / "lib" / f"_torchaudio{EXTENSION_SUFFIXES[-1]}").touch()
    assert under_compat(f"""
        import sys; sys.path.insert(0, {str(tmp_path)!r})
        from torchaudio.lib import _torchaudio
        print(_torchaudio.cuda_version())
    """) == "None"


@pytest.mark.skipif(sys.platform != "linux" or EMULATED or not shutil.which("cc"), reason="it builds ELF files")
def test_an_extension_that_links_to_pytorch_is_not_imported(tmp_path):
    source = tmp_path / "empty.c"
    source.write_text("int unused;\n")
    linking = ["-Wl,--no-as-needed", f"-Wl,-rpath,{tmp_path}", f"-L{tmp_path}", "-lc10"]
    for name, flags in {"libc10": [], "plain": [], "linked": linking}.items():
        subprocess.run(["cc", "-shared", "-fPIC", source, "-o", tmp_path / f"{name}.so", *flags], check=True)
    assert under_compat(f"""
        import sys; sys.path.insert(0, {str(tmp_path)!r})
        with pytest.raises(ImportError, match="PyInit_plain"):
            import plain
        with pytest.raises(ImportError, match="linked.so is built for PyTorch's own library"):
            import linked
        with open("/proc/self/maps") as maps:
            print("libc10" in maps.read())
    """) == "False"
