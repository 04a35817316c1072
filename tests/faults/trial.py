"""Brings a fault about at seeded moments of a job. It checks what is left, and what a rerun makes of that."""

import os
import random
import re
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

from support import BUILD, run

from faults.jobs import check_opens, visible

FAULTS = ["kill", "full", "vanish"]


class Trial:
    def __init__(self, job, folder):
        self.job, self.folder = job, folder
        self.earlier, self.unbroken = folder / "earlier", folder / "unbroken"
        job.prepare(self.earlier)
        result = self.disturb(self.unbroken)
        assert result.returncode == 0, result.stderr
        self.moments = result.stderr.count("moment\n")
        job.check_left(self.unbroken, result.stdout, self.earlier, self.unbroken)

    def disturb(self, out, **variables):
        shutil.copytree(self.earlier, out)
        injector = {"LD_PRELOAD": str(BUILD / "tests" / "libinjector.so"), "VEIN_FAULT_FOLDER": str(out)}
        return run(*self.job.command(out), env=os.environ | injector | dict(self.job.variables) | variables)

    def survive(self, fault, moment):
        """Returns whether the run was ended. Threads may leave it a few moments fewer than were counted."""
        out = self.folder / f"{fault}-{moment}" / "out"
        result = self.disturb(out, VEIN_FAULT=fault, VEIN_FAULT_AT=str(moment))
        left = out.with_suffix(".gone") if out.with_suffix(".gone").exists() else out
        for name in visible(left):
            check_opens(left / name)
        self.job.check_left(left, result.stdout, self.earlier, self.unbroken)
        if result.returncode != 0 and fault == "kill":
            assert result.returncode == -signal.SIGKILL
        elif result.returncode != 0:
            assert result.returncode in (1, 255), result.stderr
            cause = "Free some space" if fault == "full" else f"moved or deleted|read {out}: No such file"
            assert re.search(cause, result.stderr), result.stderr
        if result.returncode == 0:
            self.job.check_success(left, out, self.unbroken)
        else:
            before = visible(out)
            self.job.resume(out)
            self.job.check_resumed(out, before, self.unbroken)
        shutil.rmtree(out.parent)
        return result.returncode != 0

    def run(self, fault, most):
        """At that many moments, or all there are. Returns the number of runs, and of those that ended."""
        moments = random.Random(fault).sample(range(self.moments), min(most, self.moments))
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            return len(moments), sum(pool.map(lambda moment: self.survive(fault, moment), moments))
