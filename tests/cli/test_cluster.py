"""Many ranks and hosts, each rank's figures, wrong launches, and comparing results."""

import json
import os
import re
import socket
import subprocess
from pathlib import Path

import h5py
import pytest
from jobs import answer

SELECT = ["select", "table.csv", "--target", "target"]


@pytest.fixture(autouse=True)
def table(roughcut):
    roughcut.run("generate", "--rows", 1500, "--columns", 12, "-o", "table.csv")


def test_64_ranks_give_the_bits_of_one(roughcut):
    # At least one tile of rows for every rank.
    roughcut.run("generate", "--rows", 8300, "--columns", 6, "-o", "table.csv", "--overwrite")
    words = [*SELECT, "--count", 2]
    many = roughcut.json(*words, ranks=64)
    assert answer(many) == answer(roughcut.json(*words)) and len(many["selected"]) == 2
    assert len(many["per_rank"]) == 64


@pytest.mark.usefixtures("namespaces")
def test_three_hosts_over_tcp_give_the_bits_of_one_rank(roughcut):
    done = subprocess.run(
        [*"unshare --net --pid --mount-proc --kill-child".split(), Path(__file__).with_name("three_hosts.sh")]
        + [roughcut.path, *SELECT, "--json"],
        cwd=roughcut.folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert answer(result) == answer(roughcut.json(*SELECT)) and result["selected"]
    assert [rank["host"] for rank in result["per_rank"]] == ["host1", "host1", "host2", "host3"]
    on_the_wire = [int(line) for line in done.stderr.splitlines()[-2:]]
    for rank, carried in zip(result["per_rank"][2:], on_the_wire):
        assert 20_000 < rank["bytes_sent"] / 2 < carried


def test_each_rank_accounts_for_its_time(roughcut):
    result = roughcut.json(*SELECT, "-o", "r.h5", ranks=3)
    for rank in result["per_rank"]:
        times = [rank[f"{kind}_seconds"] for kind in ("compute", "communication", "waiting")]
        assert min(times) > 0 and result["seconds"]["search"] < sum(times) < 600
        assert rank["host"] == socket.gethostname() and rank["bytes_sent"] > 0 and rank["work"] > 0
        assert 0 < rank["cpu_seconds"] < 600 and 0 < rank["messages"] < rank["bytes_sent"]
        assert 5e6 < rank["peak_bytes"] < 5e8
    with h5py.File(roughcut.folder / "r.h5") as file:
        assert list(file["per_rank/bytes_sent"]) == [rank["bytes_sent"] for rank in result["per_rank"]]
    assert [rank["bytes_sent"] for rank in roughcut.json(*SELECT)["per_rank"]] == [0]


def test_no_mpi_call_escapes_the_ledger(roughcut):
    imports = subprocess.run(["nm", "-Du", roughcut.path], capture_output=True, text=True, check=True).stdout
    assert "PMPI_Bcast" in imports
    local = {
        "MPI_Alloc_mem",
        "MPI_Free_mem",
        "MPI_Finalize",
        "MPI_Type_contiguous",
        "MPI_Type_commit",
        "MPI_Type_free",
    }
    assert set(re.findall(r"\bMPI_\w+", imports)) <= local, "wrap it in mpi/ledger.cpp"


STEP = {"SLURM_NTASKS": "4", "SLURM_STEP_NUM_TASKS": "4"}


@pytest.mark.parametrize(
    "variables", [STEP, {"PMI_SIZE": "2"}, {"MPIRUN_NPROCS": "3", "SLURM_PTY_PORT": "1"}]
)
def test_one_of_many_unjoined_tasks_stops_before_it_writes(roughcut, variables):
    assert "srun --mpi=pmix" in roughcut.error(64, *SELECT, "-o", "r.h5", env=os.environ | variables)
    assert os.listdir(roughcut.folder) == ["table.csv"]


@pytest.mark.parametrize(
    "variables, ranks",
    [
        ({"SLURM_NTASKS": "4", "SLURM_ARRAY_TASK_COUNT": "9"}, 0),
        (STEP | {"SLURM_STEP_NUM_TASKS": "1"}, 0),
        (STEP | {"SLURM_PTY_PORT": "4000"}, 0),
        (STEP | {"PMI_SIZE": "1"}, 0),
        (STEP | {"PMI_SIZE": "4"}, 1),
        (STEP, 2),
    ],
)
def test_right_launches_raise_no_alarm(roughcut, variables, ranks):
    assert roughcut.json("inspect", "table.csv", env=os.environ | variables, ranks=ranks)["rows"] == 1500


@pytest.mark.parametrize("binding", [{"OMP_PLACES": "threads"}, {"OMP_PROC_BIND": "true"}])
def test_bound_threads_use_all_of_a_ranks_cores(roughcut, binding):
    cores = sorted(os.sched_getaffinity(0))
    environment = {key: value for key, value in os.environ.items() if key != "OMP_NUM_THREADS"} | binding
    assert roughcut.json(*SELECT, env=environment)["threads"] == len(cores)
    unbound = environment | {"OMPI_MCA_hwloc_base_binding_policy": "none"}
    assert roughcut.json(*SELECT, env=unbound, ranks=2)["threads"] == max(1, len(cores) // 2)


def test_show_compares_results(roughcut):
    runs = {
        "two.h5": ["--count", 2],
        "three \x1b.h5": ["--count", 3],
        "filter.h5": ["--method", "mrmr", "--count", 4],
        "crisp.h5": ["--method", "pawlak"],
        "context.h5": ["--method", "mear"],
    }
    results = [roughcut.json(*SELECT, *words, "-o", name) for name, words in runs.items()]
    comparison = roughcut.json("show", *runs, ranks=2)
    assert [row["file"] for row in comparison["results"]] == list(runs)
    for row, result in zip(comparison["results"], results):
        assert all(row[key] == result[key] for key in ("method", "selected", "weights", "measure", "value"))
    assert set(comparison["common"]) == set.intersection(*(set(result["selected"]) for result in results))
    assert roughcut.json("show", *list(runs)[:2])["common"] == results[0]["selected"]

    text = roughcut.run("show", *runs).stdout
    lines = text.splitlines()
    assert lines[1].split()[:3] == ["two.h5", "loo", "count=2"] and f"{results[0]['value']:.6f}" in lines[1]
    assert "three \\x1b.h5" in lines[2] and "=" not in lines[3]
    assert "different measures" in text and "different tables" not in text

    roughcut.run("generate", "--rows", 300, "-o", "table.csv", "--overwrite")
    roughcut.run(*SELECT, "-o", "other.h5")
    text = roughcut.run("show", "two.h5", "other.h5").stdout
    assert "different tables" in text and "different measures" not in text


def test_show_names_what_it_cannot_compare(roughcut):
    roughcut.run(*SELECT, "-o", "a.h5")
    roughcut.run("score", *SELECT[1:], "--attributes", 1, "-o", "scores.h5")
    assert "scores.h5 holds no selection" in roughcut.error(64, "show", "a.h5", "scores.h5")
    assert "absent.h5" in roughcut.error(66, "show", "a.h5", "absent.h5", ranks=2)
    assert "--html takes one" in roughcut.error(64, "show", "a.h5", "a.h5", "--html", "a.html")
