"""Artists' files through the cairn program."""

import csv
import json
import re
import struct
import unittest

from height_maps import COLOUR, GREY_ALPHA, chunk, png
from running import ROOT, ProgramCase, cairn, report

SAMPLES = ROOT / "tests/io/samples"


def facts(path, *options):
    found = report("info", path, "--bodies", *options)
    return {key: value for key, value in found.items() if key not in ("file", "notes")}


class Files(ProgramCase):
    def data(self, content, name):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(content)
        return str(self.folder / name)

    def test_info_sums_a_scene(self):
        door = facts(SAMPLES / "door.dae")
        self.assertEqual([door[key] for key in ("bodies", "colliders", "joints", "triangles", "mass")], [3, 4, 1, 8, 25])
        self.assertEqual(door["body_list"][1], {"name": "door", "node": "porte d'entrée", "kind": "dynamic", "mass": 20.5, "position": [0.5, 1.05, 0]})
        for got, wanted in zip(door["bounds"]["min"] + door["bounds"]["max"], [-4, -0.505, -4, 4, 2.05, 4]):
            self.assertAlmostEqual(got, wanted, 5)
        wedge = facts(SAMPLES / "wedge.stl", "--unit", "cm", "--up", "Z", "--as", "hull")
        self.assertAlmostEqual(wedge["mass"], 1000 * 0.125e-6, 9)
        self.assertAlmostEqual(wedge["bounds"]["min"][2], -0.01)

    def test_an_ordinary_file_loads_the_same_however_it_was_saved(self):
        for sample in SAMPLES.iterdir():
            text, clean = sample.read_text(encoding="utf-8"), facts(sample)
            with_exponents = re.sub(r"(?<=[\s\[>])(\d+)\.(\d+)(?=[\s,\]<}])", lambda m: f"{int(m[1] + m[2])}E-{len(m[2]):03}", text)
            spaced = re.sub(r"^ +|(?<=\d) (?=[\d-])", "\t", text, flags=re.M)
            for content in b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(), spaced.encode(), with_exponents.encode(), text.encode("utf-16"):
                self.assertEqual(facts(self.data(content, f"Мои модели/{sample.stem}{sample.suffix.upper()}")), clean)

    def test_convert_writes_gltf_or_a_save(self):
        door = str(SAMPLES / "door.dae")
        for name in "a.gltf", "a.GLB":
            self.assertIn("gravity and the step's length", cairn("convert", door, self.folder / name, check=True).stderr)
            self.assertEqual([facts(self.folder / name)[key] for key in ("bodies", "joints", "mass")], [3, 1, 25])
        self.assertEqual((self.folder / "a.GLB").read_bytes()[:4], b"glTF")
        cairn("convert", door, self.folder / "a.cairn", check=True)
        for name, subject in ("saved", self.folder / "a.cairn"), ("read", door):
            cairn("run", subject, "--steps", "20", "--trace", self.folder / name, check=True)
        saved, read = ([row[:9] for row in csv.reader((self.folder / name).read_text().splitlines())] for name in ("saved", "read"))
        self.assertEqual(saved, read)

    def test_a_hull_lands_on_a_ground_and_a_level_gets_bodies(self):
        self.assertEqual(report("run", SAMPLES / "wedge.stl", "--as", "hull", "--steps", "120")["awake_bodies"], 0)
        self.assertEqual(report("run", SAMPLES / "door.dae", "--steps", "1")["bodies"], 3)
        self.assertEqual(report("run", SAMPLES / "door.dae", "--steps", "1", "--drop", "7")["level"]["dropped"], 7)

    def test_a_png_is_a_heightfield(self):
        gamma = chunk(b"gAMA", struct.pack(">I", 45455))
        ramp = self.data(png([[0, 257, 514]] * 2, extra=gamma), "ramp.PNG")
        found = facts(ramp, "--cell", "4", "--height", "765")
        self.assertEqual((found["triangles"], found["bounds"], found["area"]), (4, {"min": [0, 0, 0], "max": [8, 6, 4]}, 40))
        self.assertAlmostEqual(facts(ramp)["bounds"]["max"][1], 0.514, 6)
        for content, note in (png([[0, 1, 2]] * 2, 8), "8 bits"), (png([[0, 9, 257, 9, 514, 9]] * 2, colour=GREY_ALPHA), "transparency"):
            other = self.data(content, "other")
            self.assertEqual(facts(other), facts(ramp))
            self.assertIn(note, cairn("info", other).stderr)
        flat = self.data(png([[0] * 8] + [[1000] * 8] * 7), "flat.png")
        self.assertEqual(report("run", flat, "--drop", "10", "--steps", "200")["level"]["passed_through"], 0)
        self.assertIn("written as a mesh", cairn("convert", flat, self.folder / "flat.glb", check=True).stderr)
        self.assertEqual(facts(self.folder / "flat.glb")["triangles"], 98)

    def test_a_bad_png_says_why(self):
        good = png([[0, 1]] * 2)
        for content, cause in [(good[:-20], "truncated"), (b"GIF89a" * 9, "damaged"), (png([[0]] * 2), "from 2 to 16385"), (png([[0, 1]], size=(16000, 16000)), "more pixels"),
                               (png([[1, 2, 3] * 2] * 2, colour=COLOUR), "in colour")]:
            self.assert_fails(1, cause, "info", self.data(content, "bad.png"))

    def test_names_stay_text(self):
        names = ['=1+1,"x"', "\x1b[2J\x9b\u202eend\nof", "naïve"]
        nodes = [{"name": name, "extensions": {"KHR_physics_rigid_bodies": {"motion": {}}}} for name in names]
        path = self.file(json.dumps({"asset": {"version": "2.0"}, "nodes": nodes, "extensionsUsed": names[1:]}), "names.gltf")
        self.assertEqual([body["name"] for body in facts(path)["body_list"]], names)
        for words in ["--bodies"], ["--bodies", "--json"]:
            shown = cairn("info", path, *words, check=True)
            self.assertNotRegex(shown.stdout + shown.stderr, "[\x1b\x9b\u202e]|end\nof")
        cairn("run", path, "--steps", "0", "--trace", self.folder / "trace.csv", check=True)
        with open(self.folder / "trace.csv", encoding="utf-8") as trace:
            self.assertEqual([row["name"] for row in csv.DictReader(trace)], ["'" + names[0], "?[2J?????end?of", names[2]])

    def test_mistakes_get_one_line_and_lose_nothing(self):
        door, kept = str(SAMPLES / "door.dae"), self.file("kept", "kept.gltf")
        self.assert_fails(1, "bad.dae:2: it is not well-formed", "convert", self.file("<COLLADA>\n</a>", "bad.dae"), kept)
        self.assert_fails(2, "overwrite", "convert", kept, kept)
        self.assert_fails(2, "must end in .gltf, .glb or .cairn", "convert", door, "a.fbx")
        self.assert_fails(2, "needs a file and where", "convert", door)
        self.assert_fails(2, '--unit is "0,01"', "info", door, "--unit", "0,01")
        self.assert_fails(2, '--as is "box"', "info", door, "--as", "box")
        self.assert_fails(2, "need a PNG", "info", door, "--cell", "2")
        self.assert_fails(2, "--up needs an artist's file", "run", "pyramid", "--up", "z")
        entity = self.file('<!DOCTYPE COLLADA [<!ENTITY a "b">]><COLLADA/>', "entity.dae")
        self.assert_fails(1, "entities are not allowed", "info", entity)
        self.assertEqual(facts(entity, "--allow", "outside,entities")["bodies"], 0)
        self.assertEqual((self.folder / "kept.gltf").read_text(), "kept")


if __name__ == "__main__":
    unittest.main()
