"""The manual's commands, output, links, pictures and length."""

import os
import re
import shutil
import socket
import sys
from pathlib import Path

import cv2
import pytest
from manual import PAGES, blocks_in, follow, prepare
from support import BUILD, ELEMENTS, ROOT, generate, succeed

WRITTEN = [page for page in PAGES if page.parent.name != "reference"]
# These install gst-vein or change its code, and tests/trials/test_packages.py follows them.
IN_TRIALS = {
    code
    for page in ["install.md", "perturbation.md"]
    for _, code in blocks_in((ROOT / "docs" / page).read_text())
    if "--completion" not in code
}
CAMERA = "veinfilesrc location=captures identities=2 hold=4 pause=10"
STAND_INS = {
    r"v4l2src ! image/jpeg": f"{CAMERA} ! videoconvert ! jpegenc ! image/jpeg",
    r"v4l2src ! video/x-bayer": f"{CAMERA} ! videoconvert ! rgb2bayer ! video/x-bayer",
    r"v4l2src": CAMERA,
    r"(videoconvert ! (\\\n +)?)?autovideosink": "fakesink",
    r'"cuda"': '"cpu"',
    r"--device cuda": "--device cpu",
    r"veinupload": "veinupload device=cpu",
    r"identities=[\d_]{4,}": "identities=64",
    r"(socket-path=feed .*&)": r"\1\nuntil [ -S feed ]; do sleep 0.1; done",
    r"dask worker": "dask worker --host 127.0.0.1 --dashboard-address 127.0.0.1:0",
    r"dask scheduler": "dask scheduler --dashboard-address 127.0.0.1:0",
}
# It stands before `vein` on the PATH, and cuts long jobs short.
SHORTER = r"""#!/bin/bash
words=("$@")
for i in "${!words[@]}"; do
  [[ ${words[i]} =~ ^--((synthetic-)?identities|samples)$ ]] && ((words[i + 1] >= 100)) && words[i + 1]=12
  [[ ${words[i]} == --steps ]] && words[i + 1]=2
done
[[ $* =~ ^train\ (re|fi) && $* != *--steps* ]] && words+=(--steps 2)
[[ $* == *--synthetic\ * && $* != *--synthetic-identities* ]] && words+=(--synthetic-identities 32)
[[ $1 == protocol ]] && words+=(--steps 2 --tuning-steps 2 --seeds 1)
exec "$VEIN_BUILD/cli/vein" "${words[@]}"
"""


def named(page):
    return str(page.relative_to(ROOT))


def runnable(page):
    blocks = blocks_in(page.read_text())
    return [block for block in blocks if block[0] in ("sh", "python") and block[1] not in IN_TRIALS]


def add_nupt(folder):
    """Twenty fingers in the layout of that sample."""
    generate(folder / "nupt", "--identities", 20, "--samples", 3, "--seed", 2, "--framing", "crossing")
    for path in folder.glob("nupt/raw_images/*/*.png"):
        finger, shot = (int(number) + 1 for number in path.stem.split("_"))
        place = folder / f"NUPT-FPV/image/Session1/FingerVein/{finger:03}/{finger:03}_{shot:02}.bmp"
        place.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(place), cv2.imread(str(path), 0))


def stage(folder, text):
    """Makes what a page takes for granted, and returns the variables that it needs."""
    (folder / "bin").mkdir()
    (folder / "bin" / "vein").write_text(SHORTER)
    (folder / "bin" / "vein").chmod(0o755)
    variables = {
        "PATH": f"{folder}/bin:{os.environ['PATH']}",
        "HOST": "127.0.0.1",
        "SLURM_ARRAY_TASK_ID": "1",
    }
    variables["VEIN_TEST_DATA"] = str(folder / "none")
    prepare(folder, with_captures="mv -T stand-ins" not in text)
    for name in ["mmcbnu", "held-out"]:
        (folder / name).symlink_to("captures")
    if "realism scanner" in text:
        shutil.copy(ROOT / "models" / "renderer.safetensors", folder / "scanner.safetensors")
    if "gallery=people" in text and "location=people" not in text:
        follow(
            [("sh", "gst-launch-1.0 veinfilesrc location=captures ! veinroi ! veinsink location=people\n")],
            folder,
        )
    if "NUPT-FPV/image" in text:
        add_nupt(folder)
    if "pkg-config --cflags" in text:
        succeed("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder / "staged")
        libraries = folder / "staged" / Path(os.environ["CONDA_PREFIX"]).relative_to("/") / "lib"
        variables["PKG_CONFIG_PATH"] = f"{libraries}/pkgconfig:{os.environ['PKG_CONFIG_PATH']}"
        variables |= {
            "GST_PLUGIN_PATH": f"{libraries}/gstreamer-1.0",
            "GST_REGISTRY": f"{folder}/registry.bin",
        }
    return variables


def with_stand_ins(code, port):
    for pattern, stand_in in STAND_INS.items():
        code = re.sub(pattern, stand_in, code)
    return code.replace(":8786", f":{port}").replace("dask scheduler", f"dask scheduler --port {port}")


def shape_of(shown):
    """A pattern for output that is shown, with any numbers and spacing. Three dots stand for anything."""
    parts = [re.split(r"[\d.]*\d", part.strip()) for part in shown.split("...")]
    texts = [[r"\s*".join(map(re.escape, text.split())) for text in part] for part in parts]
    return re.compile(".*".join(r"\s*[\d.]+\s*".join(part) for part in texts), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)], ids=named)
def test_the_commands_run_and_print_what_is_shown(page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    blocks = [
        (kind, with_stand_ins(code, port))
        for kind, code in blocks_in(page.read_text())
        if code not in IN_TRIALS
    ]
    printed = follow(blocks, tmp_path, stage(tmp_path, page.read_text()))
    for (language, shown), before in zip(blocks[1:], printed, strict=False):
        if language == "text":
            assert shape_of(shown).search(before), before


def test_output_that_differs_would_be_noticed():
    shape = shape_of("Wrote 10 images in 1.5 s\n...\ndone")
    assert shape.search("Wrote 7 images in 12.0 s\nmore\ndone")
    assert not shape.search("Wrote 7 files in 12.0 s\nmore\ndone")


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def test_no_command_stands_outside_a_block_that_is_run():
    for page in WRITTEN:
        assert not re.findall(r"^    .*", prose_of(page), re.MULTILINE), page
        languages = {language for language, _ in blocks_in(page.read_text())}
        assert not re.findall(r"^[A-Z]{3,}$", page.read_text(), re.MULTILINE), page
        assert languages <= {"sh", "python", "text", "csv", "json", "cpp", "diff", "mermaid"}, page


def test_the_scanner_file_that_is_shown_is_taken(tmp_path):
    [text] = [
        code for language, code in blocks_in((ROOT / "docs/generate.md").read_text()) if language == "json"
    ]
    (tmp_path / "scanner.json").write_text(text)
    generate(tmp_path / "out", "--identities", 1, "--scanner", tmp_path / "scanner.json")
    assert (tmp_path / "out" / "hidden_masks").is_dir()


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def links_of(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        yield (page.parent / name).resolve() if name else page, anchor


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in links_of(page):
            assert target.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
                assert anchor in map(anchor_of, headings), f"{page.name}: {anchor}"


def test_every_page_and_picture_is_linked():
    linked = {target for page in PAGES for target, _ in links_of(page)}
    assert {*PAGES[1:], *(ROOT / "docs" / "pictures").iterdir()} <= linked


def test_the_pictures_that_need_no_training_or_browser_can_be_made(tmp_path):
    names = ["samples", "stages", "labels", "operators", "scanners", "overlay", "virtual", "mix"]
    succeed(sys.executable, ROOT / "tools" / "pictures.py", tmp_path, *names)
    for name in names:
        made, kept = (
            cv2.imread(str(folder / f"{name}.png")) for folder in (tmp_path, ROOT / "docs" / "pictures")
        )
        assert cv2.absdiff(made, kept).mean() < 1, f"`./run pictures {name}` makes it again"


def test_the_manual_stays_short():
    assert sum(len(page.read_text().split()) for page in WRITTEN) <= 18_000


def test_the_properties_that_the_manual_sets_exist():
    listing = "".join(succeed("gst-inspect-1.0", element).stdout for element in ELEMENTS)
    given = {name for page in WRITTEN for name in re.findall(r"`([a-z-]+)=(?!True|[`\"{])", page.read_text())}
    assert given
    assert given <= set(re.findall(r"^  ([a-z-]+) *:", listing, re.MULTILINE))


def test_the_references_are_those_of_this_build(tmp_path):
    succeed(sys.executable, ROOT / "tools" / "reference.py", tmp_path)
    assert all(f"## {element}\n" in (tmp_path / "elements.md").read_text() for element in ELEMENTS)
    for page in (ROOT / "docs" / "reference").iterdir():
        assert page.read_text() == (tmp_path / page.name).read_text(), "`./run reference` writes it again"


def test_the_recipe_and_the_changelog_have_the_programs_version():
    version = succeed("vein", "--version").stdout.strip()
    assert f"version: {version}\n" in (ROOT / "packaging/conda/recipe.yaml").read_text()
    assert f"## {version}\n" in (ROOT / "CHANGELOG.md").read_text()
