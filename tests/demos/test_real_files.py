"""Files from real exporters, and glTF's schemas. They are not the project's, so this runs only where their folder is:
CAIRN_DATA, or shared/data beside the project. Their right values are the tables in its README."""

import math
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from running import ROOT, SHORT, ProgramCase, cairn, report

DATA = Path(os.environ.get("CAIRN_DATA", ROOT.parent / "shared/data"))
AS_IN_FILE = "--unit", "1", "--up", "y"


def rows_with(column):
    """Each row of the tables that have that column, with its file's path."""
    found = []
    for table in re.findall(r"(?:^\|.*\n?)+", (DATA / "README.md").read_text(), re.M):
        header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        found += [(next(DATA.glob(f"*/{row[0]}")), dict(zip(header, row))) for row in rows if column in header]
    assert found
    return found


def numbers(text):
    return [float(word) for word in re.findall(r"-?\d+\.?\d*", text)]


@unittest.skipUnless(DATA.is_dir(), "the folder of real files is not here")
class RealFiles(ProgramCase):
    def assert_near(self, got, wanted, share=1e-5):
        self.assertEqual(len(got), len(wanted))
        for a, b in zip(got, wanted):
            self.assertAlmostEqual(a, b, delta=share * max(map(abs, wanted)))

    def test_meshes_have_their_listed_values(self):
        for path, row in rows_with("area"):
            with self.subTest(path.name):
                facts = report("info", path, *AS_IN_FILE)
                self.assertEqual(facts["triangles"], int(row["triangles"]))
                bounds = facts["bounds"] or {"min": [], "max": []}
                self.assert_near(bounds["min"] + bounds["max"], numbers(row["bounds"]), 1e-6)
                share = 1e-3 if path.name == "nav_test.obj" else 1e-5  # its bent faces may be split either way
                self.assert_near([facts["area"]], numbers(row["area"])[:1] or [0], share)
                self.assert_near([facts["volume"]] if facts["closed"] else [], numbers(row["volume"])[:1], share)
                if "points" in row:
                    self.assertEqual(facts["points"], (numbers(row["volume"])[1:] or numbers(row["points"]))[0])

    def test_scenes_have_their_listed_bodies(self):
        for (path, row), (_, more) in zip(rows_with("mass"), rows_with("one body"), strict=True):
            with self.subTest(path.name):
                facts = report("info", path, "--bodies", *AS_IN_FILE)
                self.assertEqual([facts["bodies"] - facts["static_bodies"], facts["static_bodies"]], numbers(row["moving + static bodies"]))
                self.assert_near([facts["mass"], facts["colliders"], facts["joints"]], [float(row["mass"]), facts["bodies"], 0])
                places = list(zip(*(body["position"] for body in facts["body_list"])))
                self.assert_near([*map(min, places), *map(max, places)], numbers(more["bounds of the body origins"]))
                body = next(body for body in facts["body_list"] if f"`{body['node']}`" in more["one body"])
                self.assert_near(body["position"], numbers(more["one body"])[-3:])
                self.assertIn("read it with a unit of 1", cairn("info", path).stderr)

    def test_nothing_in_a_scene_rises_or_outruns_a_free_fall(self):
        steps = 5 if SHORT else 120
        for path, _ in rows_with("mass"):
            with self.subTest(path.name):
                cairn("run", path, "--unit", "1", "--steps", str(steps), "--trace", self.folder / "trace", check=True)
                rows = [line.split(",") for line in (self.folder / "trace").read_text().splitlines()[1:]]
                first, last = ([[float(value) for value in row[2:5]] for row in rows if row[0] == str(step)] for step in (0, steps))
                self.assertLess(max(y for _, y, _ in last), max(y for _, y, _ in first) + 0.5)
                self.assertLess(max(map(math.dist, first, last)), 9.81 / 2 * (steps * 0.03) ** 2 + 1)

    def test_what_is_written_is_valid_and_reads_back_the_same(self):
        written = []
        for path in [*(ROOT / "tests/io/samples").iterdir(), *DATA.glob("collada/*.dae"), DATA / "mesh/point_cloud.obj"]:
            written.append(self.folder / f"{path.stem}.gltf")
            cairn("convert", path, written[-1], check=True)
            before, after = (report("info", file, "--bodies") for file in (path, written[-1]))
            for facts in before, after:
                facts["body_list"] = [{**body, "node": None} for body in facts["body_list"]]
            for key in "body_list", "colliders", "joints", "mass":
                self.assertEqual(before[key], after[key])
        pythons = [name for name in (sys.executable, "/usr/bin/python3") if Path(name).exists()]
        able = [name for name in pythons if subprocess.run([name, "-c", "import jsonschema"], capture_output=True).returncode == 0]
        if not able:
            self.skipTest("no Python here has jsonschema")
        subprocess.run([able[0], Path(__file__).with_name("check_schemas.py"), DATA / "gltf-schema", *written], check=True)


if __name__ == "__main__":
    unittest.main()
