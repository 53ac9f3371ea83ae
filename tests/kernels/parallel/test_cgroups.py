from math import inf

import pytest
from support import output_of

from tinytensor._kernels.parallel.cgroups import read_limits

VERSION_1 = "4:cpu,cpuacct:/docker/abc\n3:memory:/docker/abc\n1:name=systemd:/\n0::/\n"


@pytest.mark.parametrize(("membership", "files", "expected"), [
    (None, {}, (inf, inf)),
    ("0::/\n", {"cpu.max": "max 100000", "memory.max": "max"}, (inf, inf)),
    ("0::/\n", {"cpu.max": "150000 100000", "memory.max": "4096"}, (1.5, 4096)),
    ("0::/pod/a:b\n", {"pod/cpu.max": "100 50", "pod/a:b/cpu.max": "400 100", "pod/a:b/memory.max": "9"}, (2, 9)),
    ("0::/mine\n", {"other/cpu.max": "100 100"}, (inf, inf)),
    (VERSION_1, {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, (inf, inf)),
    (VERSION_1, {"cpu/cpu.cfs_quota_us": "50", "cpu/cpu.cfs_period_us": "100", "memory/memory.limit_in_bytes": "7"},
     (0.5, 7)),
])
def test_the_tightest_limit_above_the_process_counts(tmp_path, membership, files, expected):
    paths = {f"sys/fs/cgroup/{name}": f"{text}\n" for name, text in files.items()}
    for name, text in (paths | ({"proc/self/cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert read_limits(str(tmp_path)) == expected


@pytest.mark.parametrize(("setting", "threads"), [("", 1), ("3", 3)])
def test_the_limits_bound_the_threads_and_the_cache(setting, threads):
    assert output_of("""
        import sys, types
        limits = types.SimpleNamespace(CPU_QUOTA=0.5, MEMORY_LIMIT=64 << 20)
        sys.modules["tinytensor._kernels.parallel.cgroups"] = limits
        import tinytensor as tt
        tt.empty(5 << 20, dtype=tt.uint8)
        print(tt.get_num_threads(), tt.memory_stats()["cached_bytes"])
    """, OMP_NUM_THREADS=setting) == f"{threads} 0"
