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
    assert all(ended[fault] > 0 for fault in trial.job.ended_by)
    trial.survive("vanish", trial.moments - 1)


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


@pytest.mark.parametrize(
    ("form", "written", "part"),
    [
        ("folder", "records/00005", "joint_masks"),
        ("folder", "records/00005", "records"),
        ("webdataset", "shards/000005.tar", "shards"),
    ],
)
def test_a_part_that_vanishes_fails_a_resumed_run_and_is_made_again_by_the_next(
    form, written, part, tmp_path
):
    job = Generation(form)
    job.prepare(tmp_path / "out")
    whole = tree(tmp_path / "out")
    command = map(str, ["vein", "generate", tmp_path / "out", *job.options, "--identities", 100_000])
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_until((tmp_path / "out" / written).exists)
        shutil.move(tmp_path / "out" / part, tmp_path / "elsewhere")
        assert "moved or deleted" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert "Wrote 6 images" in generate(tmp_path / "out", *job.options, "--identities", 2).stdout
    assert tree(tmp_path / "out").keys() >= whole.keys()


def test_a_report_that_was_killed_is_written_by_the_same_command_and_keeps_its_permissions(
    main_set, tmp_path
):
    (tmp_path / ".report.json.vein-part").write_text("{")
    command = [
        "vein",
        "evaluate",
        main_set,
        "--identities",
        2,
        "--matcher",
        "lbp",
        "--variations",
        "none",
        "-o",
        tmp_path,
    ]
    succeed(*command)
    assert not list(tmp_path.glob(".*"))
    (tmp_path / "report.json").chmod(0o640)
    succeed(*command, "--json", tmp_path / ("a" * 255))
    assert (tmp_path / "report.json").stat().st_mode & 0o777 == 0o640
