"""One processor's tarball and wheel, and machines with little else on which they run."""

import functools
import os
import shutil
from pathlib import Path

from package.commands import make_release, run
from support import BUILD, ROOT
from support.tools import install

SANDBOX = ["bwrap", "--die-with-parent", "--clearenv", "--chdir", "/"]
BARE_FOLDERS = ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/etc"]


class Portable:
    def __init__(self, arch, directory):
        install("sandbox")
        self.arch, self.directory = arch, directory
        self.release = make_release(directory / "dist", arch)
        (self.tarball,) = self.release.glob(f"keyway-*-linux-{arch}.tar.gz")
        (self.wheel,) = self.release.glob(f"keyway_kafka-*-py3-none-manylinux_2_28_{arch}.whl")
        run("tar", "-xf", self.tarball, "-C", directory)
        self.tree = directory / self.tarball.name.removesuffix(".tar.gz")
        self.toolchain = BUILD / "portable" / arch / "compiler"
        self.sysroot = self.toolchain / f"{arch}-conda-linux-gnu" / "sysroot"

    def on_old_glibc(self, *mounts, program="bin/keyway"):
        """The start of a command for a machine with glibc 2.28, and the tarball in /opt/keyway."""
        machine = [*SANDBOX, *BARE_FOLDERS, "--tmpfs", "/tmp"]
        machine += ["--ro-bind", self.tree, "/opt/keyway", *mounts]
        if self.arch == "x86_64":
            return [*machine, "--ro-bind", self.glibc, "/lib64", Path("/opt/keyway", program)]
        # The emulator needs this machine's libraries, which are of no use to its guest.
        for folder in ("/lib/x86_64-linux-gnu", "/usr/bin"):
            machine += ["--ro-bind", folder, folder]
        machine += ["--ro-bind", "/lib64", "/lib64"]
        machine += ["--ro-bind", self.glibc, "/guest/lib64", "--symlink", "lib64", "/guest/lib"]
        return [*machine, "/usr/bin/qemu-aarch64", "-L", "/guest", Path("/opt/keyway", program)]

    @functools.cached_property
    def glibc(self):
        """A folder with glibc's own libraries. The sysroot has librdkafka beside them."""
        folder = self.directory / "glibc"
        folder.mkdir()
        for name in ("ld-linux*", "libc", "libdl", "libm", "libpthread", "librt"):
            (library,) = (self.sysroot / "lib64").glob(f"{name}.so.?")
            shutil.copy(library, folder)
        return folder

    @functools.cached_property
    def pipx_home(self):
        home = self.directory / "pipx"
        places = {"PIPX_HOME": home, "PIPX_BIN_DIR": home / "bin", "PIPX_MAN_DIR": home / "man"}
        run("pipx", "install", self.wheel, env=os.environ | places, cwd="/")
        return home

    def from_pipx(self, *mounts):
        """The start of a command for this machine, without the checkout or Debian's libraries."""
        machine = [*SANDBOX, "--ro-bind", "/", "/", *BARE_FOLDERS, "--tmpfs", ROOT]
        machine += ["--setenv", "TMPDIR", "/dev/shm"]
        for name in ("rdkafka", "fmt", "re2", "curl", "snappy", "utf8proc", "stdc++"):
            found = Path("/usr/lib/x86_64-linux-gnu").glob(f"lib{name}.so*")
            for library in {each.resolve() for each in found}:
                machine += ["--ro-bind", "/dev/null", library]
        return [*machine, *mounts, self.pipx_home / "bin" / "keyway"]
