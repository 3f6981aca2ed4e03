"""The unit tests pass on aarch64, under an emulator."""

import os

import pytest
from package.commands import run
from support import ROOT
from support.tools import install

pytestmark = pytest.mark.long


def test_the_unit_tests_pass_on_aarch64(portable_for):
    install("test")
    home = portable_for("aarch64").toolchain.parent
    build, gtest = home / "build", home / "gtest"
    cross = ["--toolchain", ROOT / "cmake/portable-toolchain.cmake", f"-DKEYWAY_TOOLCHAIN={home}"]
    places = [f"-DCMAKE_INSTALL_PREFIX={gtest}", "-DCMAKE_INSTALL_LIBDIR=lib"]
    run("cmake", "-S", "/usr/src/googletest", "-B", gtest / "build", "-GNinja", *cross, *places)
    run("cmake", "--build", gtest / "build", "--target", "install")
    cores = ["--parallel", len(os.sched_getaffinity(0))]
    # The release's own build is used, so that the code under test is the code that ships.
    run("cmake", build, "-DKEYWAY_BUILD_TESTS=ON", f"-DGTest_DIR={gtest}/lib/cmake/GTest")
    try:
        run("cmake", "--build", build, "--target", "unit_tests", *cores)
        labelled = ["--label-regex", ".", "--no-tests=error"]
        run("ctest", "--test-dir", build, "--output-on-failure", *labelled, *cores)
    finally:
        run("cmake", build, "-DKEYWAY_BUILD_TESTS=OFF")
