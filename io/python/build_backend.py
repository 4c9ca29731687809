"""setuptools' backend for pip, with CMake to build the module. A setup.py would say the same."""

import functools
import importlib.util
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import setuptools
from setuptools.build_meta import *  # noqa: F401, F403
from setuptools.command.build_ext import build_ext


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: setuptools.Extension) -> None:
        module = Path(self.get_ext_fullpath(extension.name)).resolve()
        settings = ["-DBUILD_TESTING=OFF", "-DROUGHCUT_PROGRAM=OFF", f"-DPython3_EXECUTABLE={sys.executable}"]
        # Where pip has put pybind11. CMake finds Debian's and conda's by itself.
        if (found := importlib.util.find_spec("pybind11")) and found.origin:
            settings.append(f"-DCMAKE_PREFIX_PATH={Path(found.origin).parent}")
        settings += shlex.split(os.environ.get("CMAKE_ARGS", ""))
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
        subprocess.run(["cmake", "-S", ".", "-B", self.build_temp, *settings], check=True)
        subprocess.run(["cmake", "--build", self.build_temp, "--parallel", jobs], check=True)
        self.mkpath(str(module.parent))
        self.copy_file(os.path.join(self.build_temp, "python", "roughcut", module.name), str(module))


setuptools.setup = functools.partial(
    setuptools.setup,
    version=re.findall(r"project\(roughcut VERSION (\S+)", Path("CMakeLists.txt").read_text())[0],
    ext_modules=[setuptools.Extension("roughcut._core", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": "build-pip"}},
)
