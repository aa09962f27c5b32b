"""What a card's driver uploads and when, and what it makes of an interrupted MSM."""

import re
import subprocess

import pytest
from programs import build


def test_the_table_stays_and_scalars_go_up_while_the_card_works(root):
    log = subprocess.check_output([build(root, "overlap")], text=True)
    loading, batch, _ = re.split("begin\n|end\n", log)
    assert "table" in loading and "table" not in batch
    under_way = [int(jobs) for jobs in re.findall(r"scalars (\d+)", batch)]
    assert [jobs > 0 for jobs in under_way] == [False, True, True, True]


def test_closing_a_key_wipes_its_secrets_and_frees_its_memory(root):
    log = subprocess.check_output([build(root, "overlap")], text=True)
    _, closing, _ = re.split("end\n|closed\n", log)
    assert closing.splitlines() == [
        "scalars wiped",
        "scalars freed",
        "results wiped",
        *["table freed"] * 7,
    ]


@pytest.mark.parametrize("group", ["bn254", "bn254-g2"])
def test_every_upload_of_a_table_is_converted_on_several_threads(root, group):
    subprocess.run([build(root, "card_driver"), group], check=True)


def test_each_group_recovers_from_the_full_buckets_of_either(root):
    subprocess.run([build(root, "card_driver"), "recovery"], check=True)


def test_jobs_begin_small_and_grow(root):
    subprocess.run([build(root, "card_driver"), "cutting"], check=True)


def test_shared_scalars_go_up_again_only_if_the_card_has_lost_them(root):
    subprocess.run([build(root, "card_driver"), "sharing"], check=True)
