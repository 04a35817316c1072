"""The `vein` command of a wheel, whose program lies inside the package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # `--scheduler` starts python3, which must be the one that has this package.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    # Python ignores these, and a program inherits that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "suite" / "bin" / "vein", ["vein", *sys.argv[1:]])
