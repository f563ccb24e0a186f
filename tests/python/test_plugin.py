"""The pytest plugin, in runs of pytest as a user makes them."""
import os
import re
import subprocess
import sys
import textwrap
import xml.etree.ElementTree as ET

import pytest

from support import table

PRELUDE = '''
import os
import numpy
import pytest
import lastbit

X = numpy.float32([1, 4, 9])


def root(x):
    """One step off at 4 in the tests that WORSE names, and two in FAR."""
    test = os.environ.get("PYTEST_CURRENT_TEST", "import")
    steps = sum(n for n, key in ((1, "WORSE"), (2, "FAR")) if any(
        it in test for it in os.environ.get(key, "").split()))
    return (numpy.sqrt(x).view("u4") + (x == 4) * numpy.uint32(steps)).view(
        "f4")


def check(x=X, how=lastbit.check, **fields):
    return how("sqrt", root, inputs=x, jobs=1, **(
        {} if "spec" in fields else {"max_ulp": 1}), **fields)

'''
PINNED = "tests/accuracy.csv"
BASELINE = f"--lastbit-baseline={PINNED}"
UPDATE = BASELINE, "--lastbit-update"
REPORT = "--lastbit-report=out"


class Project:
    def __init__(self, folder):
        self.folder = folder

    def write(self, text, name="tests/test_a.py", prelude=PRELUDE):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(prelude + textwrap.dedent(text))

    def run(self, *words, status=0, cwd="", **env):
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "-p", "lastbit.plugin",
             f"--basetemp={self.folder}/.temp",
             "-p", "no:cacheprovider", *["-p", "xdist.plugin"] * (
                 "-n2" in words), *words],
            cwd=self.folder / cwd, text=True, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, env={
                **{k: v for k, v in os.environ.items() if "PYTEST" not in k},
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **env})
        assert done.returncode == status, done.stdout
        return done.stdout

    def rows(self, *columns, name="out/summary.csv"):
        return [" ".join(row[it] for it in columns)
                for row in table(self.folder / name)]

    def junit(self):
        return ET.parse(self.folder / "out/junit.xml").getroot()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def failed(output):
    return sorted(re.findall(r"(?m)^(?:FAILED|ERROR) \S+?::(\S+)", output))


def test_twenty_tests_on_two_workers(project):
    project.write('''
        @pytest.mark.parametrize("n", range(20))
        def test_root(n):
            check(X * 4.0**(n % 2))
        ''')
    project.run("-n2", *UPDATE)
    pinned = (project.folder / PINNED).read_bytes()
    output = project.run("-n2", BASELINE, REPORT, WORSE="[7]", status=1)
    assert failed(output) == ["test_root[7]"]
    assert "::test_root[7] - AssertionError: WORSE test_root" in output
    assert "root(numpy.full(3, 4.0, numpy.float32))[0]" in output
    assert re.search(r"\nsqrt +1\.000000 \(sample\) +root\n.*\n\n"
                     r"20 pass.*\n.*\nreport: out/index.html\n.*\n$", output)
    assert project.rows("suite", "case") == [
        f"tests/test_a.py test_root[{n}]" for n in range(20)]
    assert project.rows("case", "change", name="out/changes.csv") == [
        "test_root[7] worse"]
    assert project.junit().get("failures") == "1"
    assert list(project.folder.glob("out/charts/test-root-7-*.svg"))
    assert (project.folder / PINNED).read_bytes() == pinned


def test_nothing_hides_that_a_check_got_worse(project):
    project.write('''
        import threading

        check()

        @pytest.fixture(scope="module")
        def shared():
            check()
            yield
            check()

        def test_fixture(shared): pass
        def test_measure(): check(how=lastbit.measure)

        @pytest.mark.xfail
        def test_xfail(): lastbit.check("-x", root, inputs=X[1:2])

        def test_skip():
            check()
            pytest.skip()

        def test_region():
            check(numpy.float32([2, 4]), spec=[
                dict(where="x < 3", max_ulp=9), dict(max_ulp=9)])

        def test_thread():
            thread = threading.Thread(target=check)
            thread.start()
            thread.join()

        class TestKind:
            def test_two(self): check(), check(name="a"), check()
        ''')
    project.run(*UPDATE)
    assert project.rows("case", "verdict", "region", name=PINNED) == [
        "TestKind::test_two pass ", "TestKind::test_two a pass ",
        "TestKind::test_two#2 pass ", "import pass ", "shared pass ",
        "shared#2 pass ", "test_measure pass ", "test_region pass ",
        "test_region pass 1", "test_region pass 2", "test_skip pass ",
        "test_thread sqrt pass ", "test_xfail fail "]
    output = project.run(BASELINE, WORSE="test_", status=1)
    assert set(failed(output)) == {
        "TestKind::test_two", "test_fixture", "test_measure", "test_region",
        "test_skip", "test_thread", "test_xfail"}
    assert "region 2: max_ulp 0.000000 to 1.000000" in output
    output = project.run(BASELINE, "-k", "xfail", WORSE="import", status=1)
    assert "WORSE import" in output and "1 xfailed" in output


def test_what_is_not_compared_fails_until_it_is_pinned(project):
    project.write('''
        def test_same(): check()
        def test_inputs(): check()
        def test_label(): check(), check()
        def test_later(): check()
        ''')
    project.run(*UPDATE)
    project.write('''
        def test_same(): check()
        def test_inputs(): check(X * 4)
        def test_label(): check(label="other")
        def test_new(): check()

        @pytest.mark.lastbit_unpinned
        def test_random(): check(numpy.random.rand(3).astype("f4"))
        ''')
    assert failed(project.run(BASELINE, status=1)) == [
        "test_inputs", "test_label", "test_new"]
    before = (project.folder / PINNED).read_text().splitlines()
    (project.folder / PINNED).chmod(0o640)
    output = project.run(*UPDATE, FAR="same", status=1)
    assert "Not pinned, since it failed: tests/test_a.py::test_same" in output
    assert project.rows("case", "kernel", name=PINNED) == [
        "test_inputs root", "test_label other", "test_later root",
        "test_new root", "test_same root"]
    after = (project.folder / PINNED).read_text().splitlines()
    assert [after[3], after[5]] == before[4:]
    assert (project.folder / PINNED).stat().st_mode & 0o777 == 0o640
    assert sorted(os.listdir(project.folder / "tests")) == [
        "accuracy.csv", "test_a.py"]
    project.run(BASELINE)


def test_names_hold_wherever_pytest_runs(project):
    for name in "a", "b":
        project.write('''
            @pytest.mark.parametrize("id", ["a,b\\n\\"é]:x", "=" * 2000])
            def test_same(id): check()
            ''', f"tests/test_{name}.py")
    project.run(*UPDATE)
    assert len(set(project.rows("suite", "case", name=PINNED))) == 4
    path = project.folder / PINNED
    head, *lines = path.read_text().splitlines()
    path.write_text("\ufeff" + "\r\n".join([head, *lines[::-1], ""]))
    output = project.run("--lastbit-baseline=accuracy.csv", cwd="tests",
                         WORSE="test_b.py::test_same[a,", status=1)
    assert "1 failed, 3 passed" in output and ": 1 worse\n" in output
    project.write(f"[pytest]\nlastbit_baseline = {PINNED}\n", "pytest.ini", "")
    project.run("--lastbit-update", "-k", "test_a", cwd="tests")
    assert path.read_text().splitlines() == [head, *lines]


def test_each_run_of_a_wider_fixture_and_each_fork_has_a_row(project):
    project.write('''
        import multiprocessing

        @pytest.fixture(scope="module", params=[1, 4])
        def scale(request): return request.param

        @pytest.fixture(scope="module")
        def x(scale): return X * scale

        @pytest.fixture(scope="module")
        def result(x): return check(x)

        def test_one(result): pass

        def test_forks():
            for dtype in "float16", "float32":
                child = multiprocessing.get_context("fork").Process(
                    target=lastbit.check, args=("neg", numpy.negative, dtype),
                    kwargs=dict(inputs=X.astype(dtype)))
                child.start()
                child.join()
        ''')
    project.run(*UPDATE)
    assert project.rows("case", name=PINNED) == [
        "result[1]", "result[4]", "test_forks neg/float16",
        "test_forks neg/float32"]


def test_a_folder_elsewhere_does_not_cost_the_ini_file(project):
    project.write("def test_one(): check()")
    project.write("[pytest]\nlastbit_baseline = a.csv", "tests/pytest.ini", "")
    (project.folder / "out").mkdir()
    assert "write --lastbit-report=../out" in project.run(
        "--lastbit-report", "../out", cwd="tests", status=4)


def test_a_measure_with_no_budget_fails_the_page_only_with_its_test(project):
    project.write('''
        def measure(): return lastbit.measure("sqrt", root, inputs=X)
        def test_figures(): assert not measure().passed
        def test_own_terms(): assert measure().max_ulp < 2
        ''')
    project.run(*UPDATE, WORSE="test_")
    assert "no change" in project.run(BASELINE, REPORT, WORSE="test_")
    assert project.junit().get("failures") == "0"
    assert project.rows("verdict") == ["known", "known"]
    project.run(REPORT, FAR="test_", status=1)
    assert project.rows("verdict") == ["known", "fail"]
    assert failed(project.run(BASELINE, "-k", "figures", FAR="test_",
                              status=1)) == ["test_figures"]


def test_a_bad_pinned_file_stops_the_run(project):
    project.write("def test_one(): check()")
    project.run(*UPDATE)
    path = project.folder / PINNED
    head, line = path.read_text().splitlines()
    for text, words in (
            ("", "missing or empty"),
            (f"{head}\n<<<<<<< HEAD\n{line}\n", "csv:2: .* conflict marker"),
            (f"{head.replace('allowed', 'alowed')}\n{line}\n", '"alowed"')):
        path.write_text(text)
        assert re.search(words, project.run(BASELINE, status=4))
    project.run(*UPDATE, status=4)
    assert path.read_text() == text
    assert "missing" in project.run(BASELINE + "v", status=4)
    assert "needs" in project.run("--lastbit-update", status=4)


def test_a_count_may_move_within_the_slack(project):
    project.write('''
        def test_one():
            y = numpy.sqrt(numpy.arange(1, 11, dtype="f4")**2)
            y[:int(os.environ["WRONG"])].view("u4")[:] += 1
            lastbit.check("sqrt", y, inputs=y.round()**2, max_ulp=1)
        ''')
    project.run(*UPDATE, WRONG="5")
    project.run(BASELINE, "--lastbit-slack=19", WRONG="6", status=1)
    assert "no change" in project.run(BASELINE, "--lastbit-slack=20",
                                      WRONG="6")
    assert "--lastbit-slack takes" in project.run(
        BASELINE, "--lastbit-slack=lots", status=4)


def test_a_report_may_be_its_own_baseline(project):
    project.write("def test_one(): check()\ndef test_two(): check()")
    project.run(REPORT)
    for _ in range(2):
        assert failed(project.run(REPORT, "--lastbit-baseline=out", status=1,
                                  WORSE="two")) == ["test_two"]


def test_a_check_with_no_verdict_breaks_the_report(project):
    project.write('''
        def test_good(): check()
        def test_raises(): lastbit.check("sqrt", lambda x: 1 // 0, inputs=X)
        def test_dies(): lastbit.check("sqrt", lambda x: os._exit(1), inputs=X)

        def test_expected():
            with pytest.raises(ValueError):
                check(max_ulps=1)
        ''')
    output = project.run("-n2", REPORT, status=1)
    assert project.rows("case", "verdict") == [
        "test_dies error", "test_good pass", "test_raises error"]
    assert project.junit().get("errors") == "2"
    assert not re.search(r"lastbit/\w+\.py", output)


def test_a_run_that_stops_leaves_no_pass(project):
    project.write('''
        def test_one(): check()

        def test_stop():
            if "STOP" in os.environ:
                raise eval(os.environ["STOP"])

        def test_two(): check()
        ''')
    project.run(REPORT, *UPDATE)
    assert project.junit().get("errors") == "0"
    project.run(REPORT, "--collect-only")
    assert project.junit().get("errors") == "0"
    pinned = (project.folder / PINNED).read_bytes()
    project.run(REPORT, *UPDATE, STOP="KeyboardInterrupt", WORSE="one",
                status=2)
    assert project.junit().get("errors") == "1"
    assert (project.folder / PINNED).read_bytes() == pinned
    project.run(REPORT, "-x", STOP="OSError", status=1)
    assert project.rows("verdict", "note") == [
        "pass ", "error it stopped with 1 of 3 tests not run"]


def test_tests_that_share_a_folder_all_have_their_rows_there(project):
    project.write('''
        @pytest.mark.parametrize("n", range(4))
        def test_root(n): check(out="out", label=f"k{n}")
        ''')
    output = project.run("-n2", FAR="[0]", status=1)
    assert failed(output) == ["test_root[0]"]
    assert project.rows("kernel", "verdict") == [
        "k0 fail", "k1 pass", "k2 pass", "k3 pass"]
    assert len(re.findall(r"(?m)^E ", output)) <= 8


def test_a_run_with_no_check_pays_nothing(project):
    project.write('''
        import sys

        def test_other():
            assert "lastbit.plugin" in sys.modules
            assert not {"numpy", "lastbit._session"} & set(sys.modules)
        ''', prelude="")
    assert "lastbit" not in project.run(LASTBIT_PROGRAM="absent")
