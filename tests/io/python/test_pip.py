"""pip builds the package from the last commit, with the build tools at hand and without MPI."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[3]
USE = """
import numpy as np, roughcut
cells = np.random.default_rng(1).normal(size=(500, 6))
selector = roughcut.Selector().fit(cells, cells[:, 2] > 0)
print(roughcut.__file__, roughcut.__version__, *selector.get_feature_names_out())
"""


def test_pip_reads_the_packages_name_and_version(roughcut):
    if not (SOURCE / ".git").exists():
        pytest.skip("not a git checkout")
    words = "-m pip install --no-build-isolation --no-deps --no-index --ignore-installed --dry-run".split()
    done = subprocess.run(
        [sys.executable, *words, "--target", roughcut.folder, f"git+{SOURCE.as_uri()}"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert f"Would install roughcut-{roughcut.run('--version').stdout.split()[1]}" in done.stdout


@pytest.mark.skipif(
    "ROUGHCUT_TEST_CLONE" not in os.environ, reason="a second build; set ROUGHCUT_TEST_CLONE=1"
)
def test_pip_installs_from_a_git_url(roughcut, tmp_path):
    """pip clones it, and then builds in that checkout."""
    if not (SOURCE / ".git").exists():
        pytest.skip("not a git checkout")
    site = tmp_path / "site"
    # Without optimisation, which would double the time.
    settings = os.environ | {
        "CMAKE_ARGS": "-DCMAKE_BUILD_TYPE=None -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON",
        "PYTHONPATH": str(site),
    }
    words = "-m pip install --no-build-isolation --no-deps --no-index --target".split()
    subprocess.run([sys.executable, *words, site, f"git+{SOURCE.as_uri()}"], env=settings, check=True)
    printed = subprocess.run(
        [sys.executable, "-c", USE], env=settings, capture_output=True, text=True, check=True
    )
    version = roughcut.run("--version").stdout.split()[1]
    assert printed.stdout.split() == [str(site / "roughcut/__init__.py"), version, "x2"]
    assert (site / "roughcut/py.typed").exists() and (site / "roughcut/_core.pyi").exists()
    assert (site / f"roughcut-{version}.dist-info").exists()
