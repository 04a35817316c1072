"""./run and the launch lines in pipelines/."""

import shutil

import pytest
from support import ROOT, play, run, samples, succeed


@pytest.mark.parametrize("script", sorted((ROOT / "pipelines").glob("*.sh")), ids=lambda path: path.name)
def test_each_pipeline_writes_a_data_set(script, tmp_path):
    succeed(script, tmp_path / "a set")
    # Reading it back gives a folder, whichever format the script writes.
    play("veinfilesrc location={} ! veinsink location={}", tmp_path / "a set", tmp_path / "read")
    assert all(sample.image("raw_images").std() > 5 for sample in samples(tmp_path / "read"))


def test_run_keeps_the_folder_the_output_and_the_status_of_its_command(tmp_path):
    result = run(ROOT / "run", "sh", "-c", "pwd; exit 3", cwd=tmp_path)
    assert (result.stdout, result.returncode) == (f"{tmp_path}\n", 3)


def test_run_says_how_to_get_a_package_manager(tmp_path):
    for name in ["run", "environment.yml"]:
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "bin").mkdir()
    for tool in ["bash", "cat", "dirname", "head", "sed"]:
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    result = run(tmp_path / "run", "true", env={"PATH": str(tmp_path / "bin")})
    assert (result.returncode, result.stdout) == (1, "")
    assert "micromamba-installation" in result.stderr


def test_run_installs_each_part_of_the_environment_when_a_command_first_needs_it(tmp_path):
    for name in ["run", "environment.yml"]:
        shutil.copy(ROOT / name, tmp_path)
    tools = {
        "micromamba": '[ -f offline ] && exit 1; echo "$*" >>calls; mkdir -p .env/conda-meta; '
        "touch .env/conda-meta/a.json",
        "meson": "mkdir -p build; touch build/build.ninja",
        "ninja": 'echo "ninja $*" >>calls; echo no work to do',
        "vein": "",
        "python": "",
    }
    (tmp_path / "bin").mkdir()
    for name, script in tools.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    variables = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin"}

    def words_of(*command):
        (tmp_path / "calls").write_text("")
        succeed(tmp_path / "run", *command, cwd=tmp_path, env=variables)
        return {word.split("=")[0] for word in (tmp_path / "calls").read_text().split()}

    marks = {"create", "install", "libtorch", "pytorch", "pytest", "generator", "all"}
    assert words_of("vein", "generate", "out") & marks == {"create", "libtorch", "generator"}
    assert words_of("vein", "evaluate", "out") & marks == {"all"}
    # An installation that fails leaves what was there.
    (tmp_path / "offline").touch()
    assert run(tmp_path / "run", "python", cwd=tmp_path, env=variables).returncode == 1
    (tmp_path / "offline").unlink()
    with (tmp_path / "environment.yml").open("a") as file:
        file.write("  - another-linter\n")
    assert words_of("vein", "generate", "out") & marks == {"generator"}
    assert words_of("python") & marks == {"install", "libtorch", "pytorch", "all"}
    assert words_of("test") & marks == {"install", "libtorch", "pytorch", "pytest", "all"}
    assert words_of("vein", "generate", "out") & marks == {"generator"}
