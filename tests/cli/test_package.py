"""The Debian package and what is in it, and a build from a clone."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ["ROUGHCUT"]).parents[1]


def output(*words, **settings):
    done = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_runs_the_main_job(prefix, folder):
    settings = {
        "cwd": folder,
        "env": os.environ | {"PATH": f"{prefix / 'bin'}:/usr/bin:/bin"},
        "timeout": 300,
    }
    truth = json.loads(output(*"roughcut generate --rows 2000 -o t.csv --json".split(), **settings))
    output(*"mpirun -n 2 roughcut select t.csv --target target -o t.h5".split(), **settings)
    result = json.loads(output(*"roughcut show t.h5 --json".split(), **settings))
    assert result["ranks"] == 2 and result["selected"][0] in truth["relevant"] + truth["redundant"]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    if not Path("/etc/debian_version").exists():
        pytest.skip("the package is made on Debian")
    folder = tmp_path_factory.mktemp("package")
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, cwd=folder)
    (path,) = folder.glob("roughcut_*.deb")
    output("dpkg-deb", "--extract", path, folder / "root")
    return path


@pytest.fixture
def prefix(package):
    """The package is unpacked, not installed, to leave the system as it is."""
    return package.parent / "root" / "usr"


def test_the_package_runs_the_main_job(prefix, tmp_path):
    assert_runs_the_main_job(prefix, tmp_path)
    assert str(BUILD) not in output("readelf", "--dynamic", prefix / "bin" / "roughcut")
    assert os.access(prefix / "share/roughcut/slurm/array.sh", os.X_OK)


def test_the_package_names_what_it_needs(package):
    needs = output("dpkg-deb", "--field", package, "Depends")
    assert all(name in needs for name in ("openmpi-bin", "libhdf5", "libboost-mpi", "libhwy", "libxgboost"))
    assert "-dev" not in needs


def test_the_example_builds_against_the_installed_library_without_mpi(prefix, tmp_path):
    settings = f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON"
    output("cmake", "-S", prefix / "share/doc/roughcut/docs/examples", "-B", tmp_path, *settings)
    output("cmake", "--build", tmp_path)
    assert output(tmp_path / "select_example") == "age\n"
    assert "libmpi" not in output("ldd", tmp_path / "select_example")


def test_the_same_example_runs_on_a_communicator_of_its_own(prefix, tmp_path):
    example = (SOURCE / "docs/examples/select.cpp").read_text()
    start = """MPI_Init(nullptr, nullptr);
        std::atexit([] { MPI_Finalize(); });
        const roughcut::MpiComm alone(MPI_COMM_WORLD);"""
    (tmp_path / "select.cpp").write_text(
        "#include <roughcut/mpi_comm.hpp>\n" + example.replace("const roughcut::Comm alone;", start)
    )
    project = (SOURCE / "docs/examples/CMakeLists.txt").read_text()
    (tmp_path / "CMakeLists.txt").write_text(
        project.replace("REQUIRED", "REQUIRED mpi").replace("::roughcut", "::mpi")
    )
    output("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    output("cmake", "--build", tmp_path / "build")
    assert output("mpirun", "-n", "3", tmp_path / "build/select_example") == "age\n" * 3


def test_the_man_page_has_every_option(prefix, roughcut):
    done = subprocess.run(
        ["man", "--warnings", "-M", prefix / "share/man", "roughcut"],
        capture_output=True,
        text=True,
        env=os.environ | {"LC_ALL": "C.UTF-8", "MANWIDTH": "80"},
    )
    assert (done.returncode, done.stderr) == (0, "")
    options = set(re.findall(r"^\| `(?:-., )?(--[\w-]+)", roughcut.run("--manual").stdout, re.MULTILINE))
    assert len(options) > 50 and options <= set(re.findall(r"--[\w-]+", done.stdout))


@pytest.mark.parametrize(
    "line, offers",
    [
        ("s", ["select", "score", "show"]),
        ("help sel", ["select"]),
        ("select t.csv --targ", ["--target", "--target-type"]),
        ("show --targ", []),
        ("select --method ceb", ["cebarkcc", "cebarknc"]),
        ("select --method = ceb", ["cebarkcc", "cebarknc"]),
        ("generate --like ", ["mixed", "dense", "churn"]),
        ("select -o ", []),
    ],
)
def test_bash_completes(prefix, line, offers):
    script = """source "$0"; COMP_WORDS=(roughcut "$@") COMP_CWORD=$#
        _roughcut roughcut "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/roughcut"
    assert sorted(output("bash", "-c", script, completion, *line.split(" ")).split()) == sorted(offers)


@pytest.fixture
def clone(tmp_path):
    """The last commit, configured as the docs say."""
    if not (SOURCE / ".git").exists():
        pytest.skip("not a git checkout")
    folder = tmp_path / "clone"
    output("git", "clone", "--depth", "1", SOURCE.as_uri(), folder)
    settings = ["-DBUILD_TESTING=OFF", f"-DCMAKE_INSTALL_PREFIX={tmp_path / 'prefix'}"]
    output("cmake", "-S", folder, "-B", folder / "build-site", *settings)
    return folder


def test_a_clone_configures_and_its_main_file_compiles(clone):
    commands = json.loads((clone / "build-site/compile_commands.json").read_text())
    (main,) = [entry for entry in commands if entry["file"].endswith("mpi/main.cpp")]
    output("sh", "-c", main["command"] + " -fsyntax-only", cwd=main["directory"])
    assert all(os.access(script, os.X_OK) for script in (clone / "slurm").glob("*.s*"))


@pytest.mark.skipif(
    "ROUGHCUT_TEST_CLONE" not in os.environ, reason="a second build; set ROUGHCUT_TEST_CLONE=1"
)
def test_installed_from_a_clone_it_runs_the_main_job(clone, tmp_path):
    output("cmake", "--build", clone / "build-site", "--parallel", str(len(os.sched_getaffinity(0))))
    output("cmake", "--install", clone / "build-site")
    output("rm", "-rf", clone)
    assert_runs_the_main_job(tmp_path / "prefix", tmp_path)
