import json
import subprocess
import sys
from pathlib import Path
from textwrap import dedent, indent

import pytest

import imvar


def plugin(body, call="measure", domain="garment", space="plane", limit="max = 1"):
    Path("it.py").write_text(
        "import os, sys\nfrom imvar.plugin import *\n"
        f"plugin = Plugin('it', spaces=['{space}'])\nN = plugin.metric('n', 'n')\nBY = plugin.setting('by', 1.0)\n"
        f"@plugin.{call}\ndef work(it, out):\n{indent(dedent(body), '    ')}\nplugin.serve()\n"
    )
    Path("it.toml").write_text(f"domain = '{domain}'\n[plugins.it]\ncommand = ['python3', 'it.py']\nn.{limit}")
    return "it.toml"


def command(*words):
    return subprocess.run([sys.executable, "-m", "imvar", *words], capture_output=True, text=True, check=False)


def test_shapes_and_settings_arrive_and_a_print_does_no_harm(pattern):
    body = """
        print('{"ok": false}', end=""); os.write(1, b"{"); print("more", file=sys.stderr)
        for one in it.objects:
            out.record(one, N, one.geometry.area * BY.value, at=one.geometry.centroid, words="{} big", terms=["too"])
    """
    [found] = imvar.check(pattern("a.svg"), profile=plugin(body), settings={"plugins.it.by": 2}).files[0].findings
    assert (found.value, found.spot.from_[0]) == pytest.approx((2 * 200 * 300, 110))
    assert (found.object, found.phrase.terms) == ("Front", ["too"])


@pytest.mark.parametrize("place", ["None", "shapely.Point()", "shapely.Polygon()", "[]"])
def test_a_reading_may_have_no_spot(pattern, place):
    body = f"import shapely; out.record(it.objects[0], N, 2, at={place}, to={place}, part=None, change_from=None)"
    [found] = imvar.check(pattern("a.svg"), profile=plugin(body)).files[0].findings
    assert (found.value, found.spot) == (2, None)


def test_a_pair_is_laid_on_its_baseline(pattern):
    body = """
        for pair in it.pairs:
            between = pair.fit(pair.candidate.geometry) ^ pair.baseline.geometry
            out.record(pair, N, between.area, change_from=pair.baseline.geometry.area)
    """
    result = imvar.compare(pattern("a.svg"), pattern("b.svg", 204, left=400), profile=plugin(body, "compare"))
    assert result.cases[0].findings[0].value == pytest.approx(4 * 300, abs=0.1)


def test_a_region_has_the_voxels_that_imvar_counts(examples):
    scan = examples / "scans/visits/2025-01-10.nii.gz"
    body = """
        for one in it.objects:
            assert one.mask()[tuple(one.voxels.T[::-1])].all() and one.mask().sum() == len(one.voxels)
            out.record(one, N, len(one.voxels) * it.grid.voxel_size, at=it.grid.place(one.voxels).mean(axis=0))
    """
    profile = plugin(body, domain="medical", space="voxels")
    ours = imvar.measure(scan, profile=profile, settings={"reader.labels": True}).files[0].objects
    built_in = imvar.measure(scan).files[0].objects
    assert [it.metrics["n"] for it in ours] == pytest.approx([it.metrics["volume_mm3"] for it in built_in])


def test_a_feature_has_its_attributes(examples):
    file = examples / "maps/before.geojson"
    body = "for one in it.objects: out.record(one, N, one.geometry.bounds[0], part=','.join(sorted(one.attributes)))"
    first = imvar.measure(file, profile=plugin(body, domain="cartography", space="globe")).files[0].objects[0]
    feature = json.loads(file.read_text())["features"][0]
    assert first.parts[0].name == ",".join(sorted(feature["properties"]))
    assert first.metrics["n"] == pytest.approx(min(x for x, _ in feature["geometry"]["coordinates"][0]))


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("1 / 0", r'ZeroDivisionError: division by zero\n\s*File ".*it.py", line 8, in work\n'),
        ("raise Refusal('no hem')", "failed: no hem$"),
        ("out.total(N, float('nan'))", "not a finite number"),
        ("out.total(N, 1, wrods='x')", "a reading has no 'wrods'"),
        ("it.objects[0].paths_of('cutline')", "there is no role 'cutline'"),
    ],
)
def test_a_fault_is_an_error_of_its_case_alone(pattern, fault, words):
    for file, name in zip("abc", ["Good", "Bad", "Good"], strict=True):
        pattern(f"in/{file}.svg", name=name)
    with pytest.raises(imvar.Error, match=words) as raised:
        imvar.compare("in", "in", profile=plugin(f"if it.objects[0].name == 'Bad': {fault}"))
    assert [case.verdict for case in raised.value.result.cases] == ["pass", "error", "pass"]


def test_a_script_that_does_not_start_is_shown_with_its_line(pattern):
    with pytest.raises(imvar.Error, match=r'(?s)it.toml, line 3.*it.py", line 8.*SyntaxError'):
        imvar.check(pattern("a.svg"), profile=plugin("if"))


def test_an_edit_to_a_module_of_the_plugin_outdates_a_pass():
    command("init", "--example=python")
    Path("rule.py").write_text("FACTOR = 0\n")
    plugin("out.record(it.objects[0], N, rule.FACTOR)")
    Path("it.py").write_text("import rule\n" + Path("it.py").read_text())
    Path("imvar.toml").write_text(Path("imvar.toml").read_text().replace('"garment"', '"it.toml"'))
    imvar.run()
    command("accept", "--all")
    assert imvar.run(affected=True).left_out == 4
    Path("rule.py").write_text("FACTOR = 20\n")
    result = imvar.run(affected=True)
    assert (result.left_out, result.breaking_baselines) == (0, 4)


def test_the_example_is_the_manuals_and_needs_a_pocket_to_pass_the_check(examples):
    script = examples / "plugins/pockets/pockets.py"
    assert script.read_text() in (examples.parent / "docs/plugins.md").read_text()
    ended = command("plugin", "check", script)
    assert (ended.returncode, ended.stdout.count("FAILED"), "FAILED  records something" in ended.stdout) == (1, 1, True)
