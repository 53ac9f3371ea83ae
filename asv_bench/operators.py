"""The operators of torchvision and torchaudio: ours against their compiled halves.

    python asv_bench/operators.py PYTHON [REGEX]

PYTHON has PyTorch's build for CUDA, which those halves need. Both Pythons need the two libraries.
"""

import json
import re
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any


def cases() -> Iterator[tuple[str, Callable[[], Any]]]:
    torch, audio, io, ops = map(import_module, ["torch", "torchaudio.functional", "torchvision.io", "torchvision.ops"])

    def boxes(count: int, size: int) -> Any:
        corners = torch.rand(count, 2) * size * 0.8
        return torch.cat([corners, corners + (torch.rand(count, 2) * 0.2 + 0.02) * size], 1)

    torch.manual_seed(0)
    for count in 100, 5000:
        yield f"`nms`, {count} boxes", partial(ops.nms, boxes(count, 640), torch.rand(count), 0.5)
    features, maps = torch.randn(1, 256, 100, 100), torch.randn(1, 490, 50, 50)
    for count in 5, 500:
        yield f"`roi_align`, {count} boxes", partial(ops.roi_align, features, [boxes(count, 100)], 7, 1.0, 2)
    yield "`roi_pool`, 300 boxes", partial(ops.roi_pool, features, [boxes(300, 100)], 7)
    yield "`ps_roi_align`, 300 boxes", partial(ops.ps_roi_align, maps, [boxes(300, 50)], 7, 1.0, 2)
    yield "`ps_roi_pool`, 300 boxes", partial(ops.ps_roi_pool, maps, [boxes(300, 50)], 7)
    for channels, size in (4, 16), (64, 56):
        operands = (1, channels, size, size), (1, 18, size, size), (channels, channels, 3, 3)
        yield (f"`deform_conv2d`, {channels} channels of {size} x {size}",
               partial(ops.deform_conv2d, *map(torch.randn, operands), padding=1))
    turned = torch.rand(200, 5) * 100
    yield "`box_iou`, 200 rotated boxes", partial(ops.box_iou, turned, turned, "cxcywhr")
    yield "`lowpass_biquad`, 10 s of stereo", partial(audio.lowpass_biquad, torch.rand(2, 441000), 44100, 3000)
    yield "`overdrive`, 10 s of stereo", partial(audio.overdrive, torch.rand(2, 441000))
    targets = torch.randint(1, 30, (1, 200))
    yield "`forced_align`, 1000 frames", partial(audio.forced_align, torch.rand(1, 1000, 30), targets)
    smooth = torch.nn.functional.interpolate(torch.rand(1, 3, 30, 40), (480, 640), mode="bilinear")[0]
    picture = (smooth * 240 + torch.rand(3, 480, 640) * 15).byte()
    for format in "jpeg", "png":
        encode = partial(getattr(io, f"encode_{format}"), picture)
        yield f"`encode_{format}`, 640 x 480", encode
        yield f"`decode_{format}`, 640 x 480", partial(io.decode_image, encode())


def seconds(call: Callable[[], Any]) -> float:
    rounds = min(int(0.1 / timeit.timeit(call, number=1)) + 2, 300)
    return min(timeit.repeat(call, number=1, repeat=rounds))


if __name__ == "__main__":
    python, pattern = [*sys.argv[1:], ""][:2]
    if python != "-":
        import tinytensor.compat

        theirs = json.loads(subprocess.check_output([python, "-E", __file__, "-", pattern]))
        tinytensor.compat.install()
    times = {name: seconds(call) for name, call in cases() if re.search(pattern, name)}
    if python == "-":
        print(json.dumps(times))
    else:
        print("| Call | tinytensor, ms | Theirs, ms | Times as fast |\n| --- | ---: | ---: | ---: |")
        for name, time in times.items():
            print(f"| {name} | {time * 1e3:.3g} | {theirs[name] * 1e3:.3g} | {theirs[name] / time:.1f} |")
