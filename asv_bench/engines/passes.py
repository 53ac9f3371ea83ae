"""Print how much longer exported models take at 8 bits without each pass. `python -m engines` converts them."""

import pickle
import sys
import time
from statistics import median

from engines.running import exported_module, on_program
from engines.tasks import MODELS
from tinytensor._graph.passes import PASSES

SECONDS = 15  # for each task
VARIANTS = {"all": PASSES.copy(), "without any": []} | {
    f"without {left_out.__name__}": [each for each in PASSES if each is not left_out] for left_out in PASSES
}

for model in map(MODELS.__getitem__, sys.argv[1:] or MODELS):
    module, programs = exported_module(model, 8), {}  # on the same weights, whose place in memory matters
    for name, chosen in VARIANTS.items():
        PASSES[:] = chosen
        module._optimize_()
        programs[name] = module._program_
    run = on_program(model, module)
    for task, (arguments, _, _) in pickle.loads((model.folder / "reference.pickle").read_bytes()).items():
        times: dict[str, list[float]] = {name: [] for name in programs}
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            for name, program in programs.items():
                module._program_ = program
                start = time.perf_counter()
                run(*arguments)
                times[name].append(time.perf_counter() - start)
        print(f"{task}: {1e3 * median(times['all']):.3g} ms")
        for name, own in list(times.items())[1:]:
            print(f"  {name:32} {median(a / b for a, b in zip(own, times['all'], strict=True)) - 1:+.1%}")
