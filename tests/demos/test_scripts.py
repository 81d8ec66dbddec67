"""Scenes that are Lua scripts."""

import csv
import unittest

from running import ROOT, ProgramCase, cairn, report

START = 'local cairn = require "cairn"\nlocal world, folder = ...\n'
BALL = START + "world:create_body {shape = cairn.sphere(1), position = {math.random(), 0, 0}}\n"


class Scripts(ProgramCase):
    def test_the_manuals_seesaw_throws_its_crates(self):
        script, trace = ROOT / "demos/seesaw.lua", self.folder / "trace.csv"
        self.assertIn(f"```lua\n{script.read_text()}```", (ROOT / "docs/lua.md").read_text())
        self.assertEqual(report("run", script, "--steps", "240", "--trace", trace)["bodies"], 7)
        rows = list(csv.DictReader(trace.read_text().splitlines()))
        self.assertGreater(max(float(row["y"]) for row in rows if row["body"] == "2"), 4)
        self.assertEqual(sum(row["body"] == "6" for row in rows), 230)

    def test_each_run_is_the_same_and_prints_stay_out_of_the_json(self):
        script = self.file(BALL + 'print "hello"', "ball.lua")
        self.assertEqual(report("run", script)["hash"], report("run", script, "--threads", "1")["hash"])
        self.assertIn("hello", cairn("run", script).stdout)

    def test_it_finds_modules_and_files_beside_itself(self):
        self.file("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n"), self.file("return 'level.obj'", "names.lua")
        script = self.file(BALL + 'cairn.read_scene_file(folder .. "/" .. require "names"):place(world)', "main.LUA")
        self.assertEqual(report("run", script)["bodies"], 2)

    def test_a_mark_and_windows_line_ends_change_nothing(self):
        saved = self.file("\ufeff" + BALL.replace("\n", "\r\n"), "saved.lua")
        self.assertEqual(report("run", saved)["hash"], report("run", self.file(BALL, "clean.lua"))["hash"])

    def test_a_failure_is_one_line_that_names_its_place(self):
        for cause, text in {
            "bad.lua:3:": "world:create_body {",
            "bad.lua:3: sphere: radius": "cairn.sphere(-1)",
            "bad.lua:4: late": BALL.split("\n")[2] + "\nworld:add_hook('after_step', function() error 'late' end)",
            "raised a table": "error {}",
            "cannot destroy": "world:destroy()",
            "eye": "return {eye = 'here'}",
        }.items():
            self.assert_fails(1, cause, "run", self.file(START + text, "bad.lua"))
        self.assert_fails(1, "binary", "run", self.file("\x1bLua", "compiled.lua"))
        self.assert_fails(1, "absent.lua", "run", str(self.folder / "absent.lua"))


if __name__ == "__main__":
    unittest.main()
