"""A program's scalars are held to what the points are, as the command line's files are."""

from functools import partial

import pytest

import optimsm
import provers_files as files
from optimsm import Engine, InputError, read_points, read_scalars
from provers_files import BLS, pair, some_points, some_scalars

POINTS, SCALARS = some_points(BLS, 15), some_scalars(BLS)
WITNESS, OTHER = (read_scalars(files.wtns(BLS, values)) for values in (SCALARS, SCALARS[:4]))

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=["engine", "saved", "batch", "once"])
def msm_on(request, tmp_path):
    """msm_on(section) gives a function from scalars to their sum over that section of a key."""

    def opened(section):
        points = read_points(files.groth16(BLS), section=section)
        if request.param == "once":
            return partial(optimsm.msm, points, backend="cpu")
        engine = Engine(points, "cpu")
        if request.param == "saved":
            engine.save(tmp_path / section)
            engine = Engine.load(tmp_path / section, "cpu")
        if request.param == "batch":
            return lambda scalars: engine.msm_batch([scalars])[0]
        return engine.msm

    return opened


def test_a_witness_that_does_not_belong_is_refused(msm_on):
    with pytest.raises(InputError, match="not a witness"):
        msm_on("h")(OTHER)
    with pytest.raises(InputError, match=r"has 4 values, and the circuit .* has 12"):
        msm_on("a")(OTHER)


def test_section_c_takes_a_whole_witness_or_its_private_part(msm_on):
    results = map(msm_on("c"), [WITNESS, SCALARS, WITNESS[3:], SCALARS[3:]])
    assert set(map(pair, results)) == {BLS.msm(SCALARS[3:], POINTS[3:12])}


def test_what_may_be_another_circuits_witness_draws_one_warning(msm_on):
    ones = read_scalars(b"1\n" * 9)
    for section, scalars in [("a", SCALARS[:4]), ("c", ones)]:
        with pytest.warns(RuntimeWarning, match="another circuit's") as caught:
            msm_on(section)(scalars)
        assert [warning.filename for warning in caught] == [__file__]
    private = read_scalars(b"1\n" * 12)[3:]
    assert pair(msm_on("c")(private)) == BLS.msm([1] * 9, POINTS[3:12])


def test_a_file_that_the_command_cuts_to_the_scalars_is_held_to_the_whole(cli, tmp_path):
    (tmp_path / "key").write_bytes(files.groth16(BLS))
    (tmp_path / "two").write_text("5\n6\n")
    arguments = ["msm", tmp_path / "key", tmp_path / "two", "--section", "a"]
    assert cli(*arguments).err.count("another circuit's witness") == 1
    assert cli(*arguments, "--count", 2).err == ""
