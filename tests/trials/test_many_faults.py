import pytest
from faults.jobs import JOBS, job_named
from faults.trial import FAULTS, Trial

MOMENTS = {"kill": 200, "full": 20, "vanish": 20}


@pytest.mark.parametrize("name", JOBS)
def test_faults(name, captures, tmp_path):
    trial = Trial(job_named(name, captures), tmp_path)
    for fault in FAULTS:
        runs, ended = trial.run(fault, MOMENTS[fault])
        print(f"{name}, {fault}: {runs} of {trial.moments} moments; {ended} runs ended there")
        assert ended >= 0.9 * runs or fault not in trial.job.ended_by
