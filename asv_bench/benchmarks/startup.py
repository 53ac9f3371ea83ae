import subprocess
import sys


def import_seconds(library: str) -> float:
    """How long the import takes in a new interpreter, without the interpreter's own start."""
    code = f"from time import perf_counter as now; start = now(); import {library}; print(now() - start)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


class Import:
    unit = "seconds"

    def track_import(self) -> float:
        return min(import_seconds("tinytensor") for _ in range(9))
