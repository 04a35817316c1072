"""Each way to install, from the committed sources into a new environment, with the sources then deleted."""

import os
import shutil

import pytest
from installation import FIND_HEADER, FIND_PLUGINS, check_installation
from manual import blocks_in, commands_under
from support import ROOT, generate, samples, succeed

HOUR = 3600
OURS = ("PYTHONPATH", "PKG_CONFIG_PATH", "GST_", "VEIN_", "CONDA_PREFIX")
OUTSIDE = {name: value for name, value in os.environ.items() if not name.startswith(OURS)}
OUTSIDE["PATH"] = ":".join(part for part in os.get_exec_path() if not part.startswith(f"{ROOT}/"))
GUIDE = blocks_in((ROOT / "docs" / "perturbation.md").read_text())
MICROMAMBA = shutil.which("micromamba")
pytestmark = pytest.mark.skipif(not MICROMAMBA, reason="these make their environments with micromamba")


def outside(*command, **options):
    return succeed(*command, env=OUTSIDE, timeout=HOUR, **options)


def follow(checkout, commands):
    """Runs commands of the manual in a user's shell."""
    shell = f"export MAMBA_ROOT_PREFIX={checkout.parent}/mamba"
    shell += '; eval "$(micromamba shell hook -s bash)"; set -e'
    return outside("bash", "-c", f"{shell}\n{commands}", cwd=checkout)


def inside(checkout, name):
    """What starts a command in an environment that `follow` has made."""
    return [MICROMAMBA, "run", "--prefix", checkout.parent / "mamba" / "envs" / name]


@pytest.fixture
def checkout(tmp_path):
    succeed("git", "clone", ROOT, tmp_path / "checkout")
    return tmp_path / "checkout"


def test_conda(checkout, main_set, tmp_path):
    compiler = "micromamba install --yes -c conda-forge c-compiler pkg-config zlib expat"
    follow(checkout, commands_under("install.md", "With conda") + compiler)
    shutil.rmtree(checkout)
    check_installation(tmp_path, inside(checkout, "vein"), main_set)


def test_pip(checkout, main_set, tmp_path):
    follow(checkout, commands_under("install.md", "With pip"))
    shutil.rmtree(checkout)
    check_installation(tmp_path, inside(checkout, "gst-vein"), main_set, setup=[FIND_PLUGINS, FIND_HEADER])


def in_the_guide(wanted):
    [block] = [code for language, code in GUIDE if language == wanted]
    return block


def add_the_guides_perturbation(checkout):
    (checkout / "lib/perturb/vignette.h").write_text(in_the_guide("cpp"))
    succeed("git", "apply", "--recount", input=in_the_guide("diff"), cwd=checkout)
    assert len(succeed("git", "status", "--short", cwd=checkout).stdout.splitlines()) == 2


def test_meson_and_the_guide_to_a_new_perturbation(checkout, main_set, tmp_path):
    add_the_guides_perturbation(checkout)
    succeed("git", "stash", "--include-untracked", cwd=checkout)
    environment = commands_under("install.md", "With pip").split("pip install")[0]
    follow(
        checkout,
        environment + commands_under("install.md", "With Meson").replace("/opt/vein", f"{tmp_path}/opt"),
    )
    enter = inside(checkout, "gst-vein")
    checkout.rename(tmp_path / "away")
    [packages] = (tmp_path / "opt").glob("lib/python*/site-packages")
    found = ["sh", "-c", f'PATH={tmp_path}/opt/bin:$PATH PYTHONPATH={packages} exec "$@"', "sh"]
    check_installation(tmp_path, [*enter, *found], main_set, setup=[FIND_PLUGINS, FIND_HEADER])

    (tmp_path / "away").rename(checkout)
    succeed("git", "stash", "pop", cwd=checkout)
    outside(*enter, "meson", "install", "-C", "build-opt", cwd=checkout)
    outside("sh", "-ec", in_the_guide("sh").replace("./run ", f"{tmp_path}/opt/bin/"), cwd=checkout)
    job = ["--identities", 3, "--set", "icdgperturb.optics-mean=1000"]
    job += [f"--set=icdgperturb.{name}-weight=0" for name in ["exposure", "scatter", "motion", "blur"]]
    generate(tmp_path / "plain", *job)
    outside(
        tmp_path / "opt/bin/vein",
        "generate",
        tmp_path / "shaded",
        *job,
        "--set",
        "icdgperturb.vignette-weight=1",
    )
    for plain, shaded in zip(samples(tmp_path / "plain"), samples(tmp_path / "shaded"), strict=True):
        # The hand enters at the middle of the left edge, which lies 0.89 of the way to a corner.
        left = [sample.image("raw_images")[:, :8].mean() for sample in (plain, shaded)]
        assert left[1] / left[0] == pytest.approx(
            2 ** (-0.8 * shaded.operations["vignette"]["stops"]), abs=0.05
        )
