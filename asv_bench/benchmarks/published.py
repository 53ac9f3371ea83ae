"""Published models beside other engines. These are skipped until `python -m engines` has converted the models."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))  # asv imports this folder alone

from engines.measuring import Figures, measure, speed_up  # noqa: E402
from engines.running import ENGINES, OURS  # noqa: E402
from engines.tasks import MODELS  # noqa: E402

Results = dict[str, dict[str, Figures]]


class Engines:
    """Each figure is that of the model's last task."""

    params = [[f"{model.name}, {bits} bits" for model in MODELS.values() for bits in model.bits], OURS]
    param_names = ["model", "form"]
    timeout = 3600

    def setup_cache(self) -> Results:
        results = {}
        for model in MODELS.values():
            for bits in model.bits:
                if (model.folder / "32.pt2").exists():
                    engines = [name for name, engine in ENGINES.items() if engine.runs(model, bits)]
                    results[f"{model.name}, {bits} bits"] = measure(model, bits, engines, 1).popitem()[1]
        return results

    def setup(self, results: Results, name: str, form: str) -> None:
        if form not in results.get(name, ()):
            raise NotImplementedError("the model has not been converted to this form")

    def track_seconds(self, results: Results, name: str, form: str) -> float:
        return results[name][form].seconds

    def track_speed_up(self, results: Results, name: str, form: str) -> float:
        return speed_up(results[name], (form,))

    def track_accuracy(self, results: Results, name: str, form: str) -> float:
        return results[name][form].accuracy

    vars(track_seconds)["unit"] = "seconds"
    vars(track_speed_up)["unit"] = "times the fastest engine's speed"
    vars(track_accuracy)["unit"] = "agreement with float32"
