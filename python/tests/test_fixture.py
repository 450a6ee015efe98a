import json
import subprocess

import imvar

TESTS = """
import pathlib, pytest

@pytest.mark.parametrize("file", ["a.svg", "b.svg"])
def test_it(imvar_baseline, file):
    imvar_baseline(file)
    imvar_baseline(pathlib.Path("c.svg").read_text(), extension="svg", name="lining")
"""


def command(pytester, *words):
    suite = pytester.path / "imvar-baselines/svg"
    ended = subprocess.run([imvar.binary(), *words], cwd=suite, capture_output=True, check=False)
    return ended.stdout.decode() + ended.stderr.decode()


def test_images_wait_for_acceptance_and_a_change_fails_its_test(pytester, pattern):
    pytester.makepyfile(test_shop=TESTS)
    for file in "abc":
        pattern(pytester.path / f"{file}.svg")
    for workers in ("-n2", "-n0"):
        result = pytester.runpytest_subprocess(workers)
        result.assert_outcomes(failed=2)
        result.stdout.fnmatch_lines(["*waits for acceptance*", "imvar: 2 of ? images need a decision*"])
        assert "Accepted 2 cases" in command(pytester, "accept", "--all")

    pattern(pytester.path / "a.svg", left=90)
    pattern(pytester.path / "b.svg", 204)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*Front: seam line moved out*"])
    cases = json.loads(command(pytester, "status", "--format=json"))["cases"]
    assert [it["name"] for it in cases if it["state"] == "review"] == ["test_shop/test_it[b.svg]"]
    assert "run pytest instead" in command(pytester, "run")


def test_what_cannot_be_judged_fails(pytester):
    pytester.makepyfile("""
        def test_cut_off(imvar_baseline): imvar_baseline(b"<svg", extension="svg")
        def test_content_as_path(imvar_baseline): imvar_baseline("<svg/>")
    """)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["*the candidate*", "*there is no file*"])


def test_the_baselines_are_the_same_from_any_folder(pytester, pattern, monkeypatch):
    image = pattern(pytester.path / "a.svg")
    pytester.makepyfile(**{"tests/test_shop": f"def test_it(imvar_baseline): imvar_baseline({str(image)!r})"})
    pytester.runpytest_subprocess().assert_outcomes(failed=1)
    command(pytester, "accept", "--all")
    monkeypatch.chdir("tests")
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
    assert len(list(pytester.path.rglob("imvar-baselines"))) == 1


def test_an_image_of_several_files_is_refused(pytester):
    header = "ObjectType = Image\nNDims = 2\nDimSize = 1 1\nElementType = MET_UCHAR\nElementDataFile = a.raw\n"
    (pytester.path / "a.mhd").write_text(header)
    (pytester.path / "a.raw").write_bytes(b"1")
    pytester.makepyfile("def test_it(imvar_baseline): imvar_baseline('a.mhd')")
    pytester.runpytest_subprocess().stdout.fnmatch_lines(["*`a.raw` is read with it*"])
