"""The installed tree, the .deb, and other projects that use the library."""
import os
import re
import shutil
import subprocess
import unittest

from support import BUILD, ROOT, Case

PROGRAM = '''#include <lastbit/kernels.h>
#include <stdio.h>
int main(void) {
    float x[] = {0.5f}, y[1];
    int64_t shape[] = {1};
    lb_tensor in = {x, LB_F32, 1, shape}, out = {y, LB_F32, 1, shape};
    if (lb_asin(LB_TUNED, &out, &in) || lb_div(LB_TUNED, &out, &out, &in))
        return 1;
    printf("%a", y[0]);
}
'''
THIRD_OF_PI = "0x1.0c1524p+0"


class Install(Case):
    def call(self, *words, **options):
        done = subprocess.run(words, cwd=self.dir, capture_output=True,
                              text=True, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done

    def install(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.dir / "first")
        return (self.dir / "first").rename(self.dir / "moved")

    def build_project(self, language, finding, *flags):
        source = "main.c" if language == "C" else "main.cpp"
        (self.dir / source).write_text(PROGRAM)
        (self.dir / "CMakeLists.txt").write_text(f'''
            cmake_minimum_required(VERSION 3.16)
            project(mine {language})
            {finding}
            add_executable(mine {source})
            target_link_libraries(mine lastbit::kernels)''')
        self.call("cmake", "-S", ".", "-B", language, *flags)
        self.call("cmake", "--build", language, "--parallel", "2")
        self.assertEqual(self.call(f"{language}/mine").stdout, THIRD_OF_PI)

    def test_a_moved_tree_needs_neither_the_checkout_nor_its_prefix(self):
        tree = self.install()
        for path in filter(lambda it: it.is_file(), tree.rglob("*")):
            self.assertFalse(path.is_symlink())
            for place in (ROOT, BUILD, self.dir):
                self.assertIsNone(re.search(
                    rb"(?<![\w.])" + re.escape(bytes(place)) + b"/",
                    path.read_bytes()), path)
        suite = tree / "share/lastbit/suites/asin.lua"
        suite.write_text(suite.read_text().replace('"asin/', '"installed/'))
        (self.dir / "link").symlink_to(tree / "bin/lastbit")
        self.call("./link", "run", "--filter", "installed/f32/edges")
        self.assertEqual({row["verdict"] for row in self.table()}, {"pass"})

    def test_find_package_and_pkg_config(self):
        tree = self.install()
        for language in ("CXX", "C"):
            self.build_project(language, "find_package(lastbit 0.1 REQUIRED)",
                               f"-DCMAKE_PREFIX_PATH={tree}")
        [found] = tree.rglob("pkgconfig")
        flags = self.call(
            "pkg-config", "--cflags", "--libs", "lastbit-kernels",
            env={**os.environ, "PKG_CONFIG_PATH": found}).stdout
        self.call("cc", "main.c", *flags.split())
        self.assertEqual(self.call("./a.out").stdout, THIRD_OF_PI)

    def test_fetch_content_from_git_builds_the_library_alone(self):
        shutil.copytree(
            ROOT, self.dir / "origin", ignore=shutil.ignore_patterns(
                ".*", "build*", "lastbit-out", "tests", "docs"))
        for words in (["init"], ["add", "."], ["commit", "-m", "x"],
                      ["tag", "v0"]):
            self.call("git", "-C", "origin", "-c", "user.name=test", "-c",
                      "user.email=test@localhost", *words)
        self.build_project("C", f'''include(FetchContent)
            FetchContent_Declare(lastbit GIT_TAG v0
                                 GIT_REPOSITORY {self.dir.as_uri()}/origin)
            FetchContent_MakeAvailable(lastbit)''',
                           "-DCMAKE_C_FLAGS=-DLB_ROLLED")
        cache = (self.dir / "C/CMakeCache.txt").read_text()
        self.assertNotIn("mpfr_LIBRARY", cache)
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", cache)

    @unittest.skipUnless(shutil.which("dpkg-deb"), "this is not Debian")
    def test_the_deb_holds_all_and_names_its_libraries(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake")
        [deb] = self.dir.glob("lastbit_*.deb")
        depends = self.call("dpkg-deb", "--field", deb, "Depends").stdout
        for name in ("libunistring", "liblua5.4", "libcsv"):
            self.assertIn(name, depends)
        self.assertNotIn("libmpfr", depends)  # it has a copy of its own
        self.call("dpkg-deb", "--extract", deb, "deb")
        for name in ["lastbit/kernels.h", "lastbit/plugin.h", "man1/lastbit.1",
                     "liblastbit_kernels.a", "lastbit-kernels.pc",
                     "lastbitConfig.cmake", "completions/lastbit",
                     "annotations/lastbit.lua", "nightly/slurm.sh",
                     "notices/LGPL-3", "relink/liblb_ref.a",
                     "lastbit/liblastbit_blas.so",
                     "lastbit/liblastbit_rows.so"]:
            self.assertTrue(list((self.dir / "deb/usr").rglob(name)), name)
        self.assertIn("asin/f32",
                      self.call("deb/usr/bin/lastbit", "list").stdout)

    def complete(self, *words):
        return self.call("bash", "-c", '''. "$0"; COMP_WORDS=("$@")
            COMP_CWORD=$(($# - 1)); _lastbit
            printf '%s\\n' "${COMPREPLY[@]}"''',
                         ROOT / "share/lastbit.bash", BUILD / "lastbit",
                         *words).stdout.splitlines()

    def test_the_man_page_and_completion_have_every_flag(self):
        page = self.call("man", "--warnings", "-l", ROOT / "share/lastbit.1",
                         env={**os.environ, "MANWIDTH": "999", "LC_ALL": "C"})
        self.assertEqual(page.stderr, "")
        flags = set(re.findall(r'FLAG\("(-.*?)"', (
            ROOT / "tools/lastbit/options.c").read_text()))
        fields = (ROOT / "engine/ops/fields.c").read_text()
        flags |= {"--" + name.replace("_", "-") for name in re.findall(
            r'{"(\w+)",\s+\w+,\s+LB_FLAG', fields) + ["tolerance"]}
        flags ^= {"--params", "--param"}  # it gives one at a time
        flags -= {"--served", "--name", "--golden", "--replaces-baseline",
                  "--describe", "--definition", "--below", "--pin",
                  "--withdraw"}  # Python's own
        self.assertGreater(len(flags), 30)
        for flag in flags:
            self.assertRegex(page.stdout, flag + r"\b")
        for command in self.complete("")[:-2]:
            self.assertIn("lastbit " + command, page.stdout)
            taken = {flag for flag in flags if "unknown flag" not in
                     self.lastbit(command, flag + "=", "--no-such-flag",
                                  status=2).stderr.replace(
                                      'flag "--no-such', "")}
            self.assertEqual(set(self.complete(command, "-")), taken, command)
        (self.dir / "my suite.lua").touch()
        self.assertEqual(self.complete("run", "my"), ["my suite.lua"])
        self.assertEqual(self.complete("explain", "nd"), ["ndtri", "ndtr"])
        self.assertEqual(self.complete("run", "--level", "=", "n"),
                         ["nightly"])

    def test_the_annotations_have_every_function_and_op(self):
        text = (ROOT / "share/annotations/lastbit.lua").read_text()
        real = self.lastbit("list", self.suite('''
            for name in pairs(lb) do print("lb." .. name) end
            for name in pairs(gen) do print("gen." .. name) end'''), status=2)
        self.assertEqual(set(re.findall(r"^function (.*?)\(", text, re.M)),
                         set(real.stdout.split()) - {"lb.gen", "lb.level"})
        ops = text.split("@alias lastbit.Op\n")[1].split("\n\n")[0]
        self.assertEqual(re.findall('"(.*?)"', ops),
                         self.complete("explain", ""))
