"""The limits that Linux's control groups, and so containers and job schedulers, put on this process."""

import math


def _numbers(path: str) -> list[int]:
    """Empty if the file is missing, or says that there is no limit."""
    try:
        with open(path, "rb", buffering=0) as file:
            words = file.read().split()
    except OSError:
        return []
    return [int(word) for word in words] if all(word.isdigit() for word in words) else []


def _folders(root: str) -> dict[str, list[str]]:
    """By controller, "" for version 2, the folders of this process's group and of those that hold it."""
    try:
        with open(f"{root}/proc/self/cgroup", errors="surrogateescape") as file:
            entries = [line.rstrip("\n").split(":", 2) for line in file]
    except OSError:
        return {}
    folders = {}
    for _, controllers, group in entries:
        steps = group.rstrip("/").split("/")  # a container may see only the top of them
        for name in controllers.split(","):
            folders[name] = [f"{root}/sys/fs/cgroup/{name}{'/'.join(steps[: i + 1])}" for i in range(len(steps))]
    return folders


def read_limits(root: str = "") -> tuple[float, float]:
    """How many CPUs' worth of time, and how many bytes of memory. Either may be infinite."""
    folders = _folders(root)
    quotas = [_numbers(f"{at}/cpu.max") for at in folders.get("", ())]
    for at in folders.get("cpu", ()):
        quotas.append(_numbers(f"{at}/cpu.cfs_quota_us") + _numbers(f"{at}/cpu.cfs_period_us"))
    sizes = [_numbers(f"{at}/memory.max") for at in folders.get("", ())]
    sizes += [_numbers(f"{at}/memory.limit_in_bytes") for at in folders.get("memory", ())]
    cpus = min((quota[0] / quota[1] for quota in quotas if len(quota) == 2), default=math.inf)
    return cpus, min((size[0] for size in sizes if size), default=math.inf)


CPU_QUOTA, MEMORY_LIMIT = read_limits()
