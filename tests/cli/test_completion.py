"""The script of `vein --completion`, in bash."""

import pytest
from support import succeed


def offered(line):
    *words, last = line.split(" ")
    script = f"""source <(vein --completion); COMP_WORDS=({" ".join(words)} '{last}'); COMP_CWORD={len(words)}
        _vein; echo "${{COMPREPLY[@]}}" """
    return set(succeed("bash", "-c", script).stdout.split())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("vein g", {"generate", "gallery"}),
        ("./run vein train r", {"renderer", "recogniser"}),
        ("/opt/vein/bin/vein gallery ", {"list", "remove"}),
        ("vein generate out --f", {"--first-identity", "--format", "--framing"}),
        ("vein generate out --format ", {"folder", "webdataset"}),
        ("vein generate out --preset p", {"paper"}),
        ("vein protocol o", {"open-set"}),
        ("vein train recogniser --synthetic-i", {"--synthetic-identities"}),
        ("vein evaluate captures --tip l", {"left"}),
        # These are left to the shell, which offers files.
        ("vein generate ", set()),
        ("vein generate out --model ", set()),
        ("./run python t", set()),
    ],
)
def test_completion(line, words):
    assert offered(line) == words
