"""A few moments of each fault. tests/trials has many more."""

import shutil
import subprocess

import pytest
from faults.jobs import JOBS, Generation, job_named
from faults.trial import FAULTS, Trial
from support import generate, succeed, tree, wait_until


@pytest.mark.parametrize("name", JOBS)
def test_a_job_survives_a_kill_a_full_disk_and_a_folder_that_vanishes(name, captures, tmp_path):
    trial = Trial(job_named(name, captures), tmp_path)
    ended = {fault: trial.run(fault, 2)[1] for fault in FAULTS}
    assert ended["kill"] > 0
    assert ended["full"] > 0


def together(commands):
    running = [subprocess.Popen(map(str, command), stdout=subprocess.DEVNULL) for command in commands]
    assert [process.wait(timeout=300) for process in running] == [0] * len(running)


@pytest.mark.parametrize("form", ["folder", "webdataset"])
def test_writers_of_the_same_range_leave_what_one_does(form, tmp_path):
    def command(name):
        return ["vein", "generate", tmp_path / name, *Generation(form).options, "--identities", 60]

    succeed(*command("alone"))
    together([command("shared")] * 3)
    assert tree(tmp_path / "shared") == tree(tmp_path / "alone")


def test_trainers_of_the_same_model_leave_what_one_does_and_touch_no_other_file(captures, tmp_path):
    job = job_named("recogniser", captures)
    for name in ["alone", "shared"]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "m.safetensors.part").write_text("mine")
    succeed(*job.command(tmp_path / "alone"))
    together([job.command(tmp_path / "shared")] * 3)
    assert tree(tmp_path / "shared") == tree(tmp_path / "alone")
    assert (tmp_path / "shared" / "m.safetensors.part").read_text() == "mine"


def test_a_part_of_a_set_that_vanishes_fails_the_run_and_is_made_again_by_the_next(tmp_path):
    job = Generation("folder").options
    command = map(str, ["vein", "generate", tmp_path / "out", *job, "--identities", 100_000])
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_until((tmp_path / "out/records/00000").exists)
        shutil.move(tmp_path / "out/joint_masks", tmp_path / "elsewhere")
        assert "moved or deleted" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert "Wrote 3 images" in generate(tmp_path / "out", *job, "--identities", 1).stdout
