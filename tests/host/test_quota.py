"""A control group's limits on processor time and memory, from the files that Linux shows."""

import subprocess

import pytest
from programs import build

DOCKER_1 = "5:cpuset:/docker/1f\n4:cpu,cpuacct:/docker/1f\n0::/\n"


def version_1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 100000}


CASES = {
    "no control groups": ("", {}, "none"),
    "no limit": ("0::/\n", {"cpu.max": "max 100000"}, "none"),
    "a container": ("0::/\n", {"cpu.max": "400000 100000"}, "4"),
    "a fraction": ("0::/\n", {"cpu.max": "75000 50000"}, "2"),
    "less than one": ("0::/\n", {"cpu.max": "1000 100000"}, "1"),
    "more than any machine": ("0::/\n", {"cpu.max": "17592186044415 1000"}, "4096"),
    "a service, whose slice has less": (
        "0::/work.slice/prover:1.service\n",
        {
            "work.slice/cpu.max": "300000 100000",
            "work.slice/prover:1.service/cpu.max": "800000 100000",
            "other.slice/cpu.max": "100000 100000",
        },
        "3",
    ),
    "version 1, from the host": (DOCKER_1, version_1("cpu/docker/1f", 600000), "6"),
    "version 1, from inside": (DOCKER_1, version_1("cpu", 250000), "3"),
    "version 1, no limit": (DOCKER_1, version_1("cpu", -1), "none"),
    "another controller's group": ("2:cpuset:/a\n1:cpu:/\n", version_1("cpu/a", 100000), "none"),
}


MEMORY_CASES = {
    "no control groups": ("", {}, "none"),
    "no limit": ("0::/a\n", {"a/memory.max": "max"}, "none"),
    "a service": ("0::/a/b\n", {"a/memory.max": "max", "a/b/memory.max": 1 << 33}, "8589934592"),
    "its slice has less": ("0::/a/b\n", {"a/memory.max": 4096, "a/b/memory.max": 8192}, "4096"),
    "version 1": ("3:memory:/job\n", {"memory/job/memory.limit_in_bytes": 12288}, "12288"),
}


def limits(root, folder, listed, files):
    texts = {f"sys/fs/cgroup/{name}": f"{text}\n" for name, text in files.items()}
    for name, text in (texts | {"proc/self/cgroup": listed}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return subprocess.check_output([build(root, "quota"), folder], text=True).split()


@pytest.mark.parametrize(("listed", "files", "expected"), CASES.values(), ids=CASES)
def test_the_quota_is_the_least_of_the_groups_above_the_process(
    root, tmp_path, listed, files, expected
):
    assert limits(root, tmp_path, listed, files) == [expected, "none"]


@pytest.mark.parametrize(("listed", "files", "expected"), MEMORY_CASES.values(), ids=MEMORY_CASES)
def test_the_memory_is_the_least_of_those_groups(root, tmp_path, listed, files, expected):
    assert limits(root, tmp_path, listed, files) == ["none", expected]
