"""The element suites under sanitizers, and libFuzzer on the parsers. Clang builds both."""

import functools
import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from faults.jobs import job_named
from support import ROOT, run, succeed

HOUR = 3600
PREFIX = os.environ["CONDA_PREFIX"]
CLANG = f"ccache {PREFIX}/bin/clang --driver-mode=g++ --no-default-config --target=x86_64-conda-linux-gnu"
CLANG += f" --gcc-toolchain={PREFIX} --sysroot={PREFIX}/x86_64-conda-linux-gnu/sysroot"
FUZZ_SECONDS = int(os.environ.get("VEIN_FUZZ_SECONDS", "60"))
SANITIZERS = {"address": "address,undefined", "thread": "thread"}


@functools.cache
def built(kind):
    """Returns the folder of the test programs, and their environment."""
    build = ROOT / f"build-{kind}"
    flags = f"-isystem {PREFIX}/include -gline-tables-only -fno-sanitize-recover=all"
    targets = ["gst/plugins/libgstvein.so", "gst/plugins/libgstveintorch.so", "tests/sanitized_tests"]
    targets += [f"models/{model.name}" for model in (ROOT / "models").glob("*.[sj]*")]
    if kind == "address":
        flags += " -fsanitize=fuzzer-no-link"
        targets += ["tests/fuzzer", "cli/vein", "cli/libvein-commands.so"]
    tools = {"CXX": CLANG, "CXXFLAGS": flags, "LDFLAGS": f"-L{PREFIX}/lib -Wl,-rpath,{PREFIX}/lib"}
    options = [
        f"b_sanitize={SANITIZERS[kind]}",
        "b_lundef=false",
        "optimization=1",
        "python=disabled",
        "cuda=disabled",
    ]
    succeed(
        "meson",
        "setup",
        "--reconfigure",
        build,
        ROOT,
        *(f"-D{one}" for one in options),
        env=os.environ | tools,
    )
    succeed("ninja", "-C", build, *targets, timeout=HOUR)
    return build / "tests", os.environ | {
        "GST_PLUGIN_PATH": str(build / "gst/plugins"),
        "GST_REGISTRY": str(build / "registry.bin"),
        # GStreamer's helper has no sanitizer, and could not load the plugins.
        "GST_REGISTRY_FORK": "no",
        "UBSAN_OPTIONS": "print_stacktrace=1",
        "TSAN_OPTIONS": "ignore_noninstrumented_modules=1",
    }


@pytest.mark.parametrize(
    ("kind", "canary", "report"),
    [
        ("address", "Overrun", "AddressSanitizer: heap-buffer-overflow"),
        ("address", "Overflow", "signed integer overflow"),
        ("thread", "Race", "ThreadSanitizer: data race"),
    ],
)
def test_a_fault_on_purpose_is_caught(kind, canary, report):
    programs, environment = built(kind)
    chosen = ["--gtest_also_run_disabled_tests", f"--gtest_filter=Canary.*{canary}"]
    result = run(programs / "sanitized_tests", *chosen, env=environment)
    assert result.returncode != 0
    assert report in result.stderr


@pytest.mark.parametrize("kind", SANITIZERS)
def test_the_elements(kind):
    programs, environment = built(kind)
    # Those that are left out judge frames in real time, which a sanitizer does not leave them.
    result = succeed(
        programs / "sanitized_tests",
        "--gtest_filter=-Camera.*:*Live*veinselect",
        env=environment,
        timeout=HOUR,
    )
    print(kind, re.search(r"PASSED.*", result.stdout)[0])


@pytest.mark.parametrize(
    "name", ["removal", "search", "scores", "finder", "renderer", "recogniser", "variations"]
)
def test_the_commands(name, captures, tmp_path):
    programs, environment = built("address")
    job = job_named(name, captures)
    job.prepare(tmp_path / "out")
    _, *words = job.command(tmp_path / "out")
    succeed(programs.parent / "cli/vein", *words, env=environment)


def test_random_scanners(tmp_path):
    programs, environment = built("address")
    command = ["generate", tmp_path / "out", "--scanner", "random", "--vessels", "--identities", 50]
    succeed(programs.parent / "cli/vein", *command, "--width", 320, "--height", 240, env=environment)


def test_fuzzing():
    programs, environment = built("address")

    def fuzz(name):
        corpus = programs.parent / "corpus" / name
        limits = [f"-max_total_time={FUZZ_SECONDS}", "-timeout=10", "-malloc_limit_mb=1024", "-seed=1"]
        command = [programs / "fuzzer", corpus, *limits, f"-artifact_prefix={corpus}-"]
        return name, run(
            *command, env=environment | {"VEIN_FUZZ": name}, timeout=FUZZ_SECONDS + 600, errors="replace"
        )

    names = succeed(programs / "fuzzer", env=environment).stdout.split()
    assert len(names) >= 6
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(fuzz, names))
    for name, result in results:
        done = re.search(r"#\d+\s+DONE +cov: \d+", result.stderr)
        print(name, done[0] if done else result.stderr[-6000:])
    assert [name for name, result in results if result.returncode != 0] == []
