"""A container's quota of processor time, from the files that Linux shows a process."""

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


@pytest.mark.parametrize(("listed", "files", "expected"), CASES.values(), ids=CASES)
def test_the_quota_is_the_least_of_the_groups_above_the_process(
    root, tmp_path, listed, files, expected
):
    texts = {f"sys/fs/cgroup/{name}": f"{text}\n" for name, text in files.items()}
    for name, text in (texts | {"proc/self/cgroup": listed}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert subprocess.check_output([build(root, "quota"), tmp_path], text=True) == expected
