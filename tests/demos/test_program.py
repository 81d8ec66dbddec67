"""The cairn program and the README's example, as a user runs them."""

import csv
import json
import os
import pty
import subprocess
import unittest
from pathlib import Path

from running import ROOT, SHORT, ProgramCase, cairn, report

TETRAHEDRON = "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
YARD = "v -20 0 -20\nv -20 0 20\nv 20 0 20\nv 20 0 -20\nf 1 2 3 4\n"


def example(name):
    return subprocess.run([Path(os.environ["EXAMPLES"]) / name], capture_output=True, text=True, check=True).stdout


class Program(ProgramCase):
    def test_the_readme_shows_the_example_that_runs(self):
        shown = (ROOT / "README.md").read_text().split("```c\n")[1].split("```")[0]
        self.assertEqual(shown, (ROOT / "demos/hello.c").read_text())
        output = example("hello")
        self.assertEqual(output.splitlines()[-1], "y = 0.50")

    def test_the_example_of_collision_alone_gives_what_geometry_does(self):
        output = example("collision_alone")
        figures = [float(word) for word in output.split() if "." in word]
        self.assertEqual(figures, [1.5, 0.5, -0.1, -0.25, -0.25, -0.25])

    def test_two_peers_roll_back_and_agree(self):
        output = example("rollback")
        self.assertIn("they agree on 600 of 600 frames", output)
        self.assertNotIn(" 0 rollbacks", output)

    def test_a_saved_scene_carries_on_with_its_script(self):
        part, whole = str(self.folder / "part"), str(self.folder / "whole.cairn")
        for scene in ["conveyor"] if SHORT else ["conveyor", "bullets", "shapes"]:
            unbroken = report("run", scene, "--steps", "50", "--save", whole)
            cairn("run", scene, "--steps", "20", "--save", part, check=True)
            result = cairn("diff", part, whole)
            self.assertEqual((result.returncode, result.stdout), (1, "settings: steps is 20 in the first, and 50 in the second\n"))
            resumed = report("run", part, "--steps", "30", "--threads", "1", "--save", part)
            self.assertEqual((resumed["hash"], resumed["steps"]), (unbroken["hash"], 50))
            self.assertEqual(report("diff", part, whole), {"same": True})

    def test_a_save_that_is_bad_or_needs_its_game_says_so(self):
        level, saved = self.file(YARD), str(self.folder / "yard.cairn")
        cairn("run", level, "--drop", "3", "--steps", "1", "--save", saved, check=True)
        self.assert_fails(2, "overwrite the level", "run", level, "--save", level)
        self.assert_fails(2, "overwrite the save", "run", saved, "--trace", saved)
        self.assert_fails(2, "--drop needs a level", "run", saved, "--drop", "1")
        self.assert_fails(1, "cannot be written", "run", saved, "--steps", "0", "--save", str(self.folder / "none/a"))
        self.assert_fails(2, "needs two saves", "diff", saved)
        self.assert_fails(2, "not a Cairn save", "diff", saved, level)
        self.assert_fails(1, "is empty", "run", self.file("", "empty.CAIRN"))
        Path(saved).write_bytes(Path(saved).read_bytes()[:-9])
        self.assert_fails(1, "yard.cairn: the save is truncated", "run", saved)
        Path(saved).write_bytes((ROOT / "tests/saves/world-1.cairn").read_bytes())
        self.assertIn("custom shapes made hulls: 1; modules left out: 1", cairn("run", saved, "--steps", "1", check=True).stderr)
        self.assertEqual(cairn("run", saved, "--save", saved).returncode, 2)

    def test_balls_on_the_games_own_contacts_come_to_rest_on_the_bowl(self):
        output = example("own_contacts")
        self.assertEqual(output.count("is 2.50 m from"), 3)
        self.assertIn("0 are awake", output)

    def test_a_world_runs_out_of_the_games_budget_and_recovers(self):
        self.assertRegex(example("own_allocator"), r"^after \d{3,} bodies: out of memory .*\nstepped .*\n0 bytes are left\n$")

    def test_the_games_jobs_give_the_same_hash(self):
        alone, on_jobs = (line.split()[-1] for line in example("own_jobs").splitlines())
        self.assertEqual(alone, on_jobs)

    def test_info_measures_a_solid(self):
        facts = report("info", self.file(TETRAHEDRON))
        self.assertEqual((facts["triangles"], facts["volume"]), (4, 1))
        self.assertEqual(facts["bounds"], {"min": [0, 0, 0], "max": [3, 2, 1]})
        self.assertIsNone(report("info", self.file(YARD))["volume"])
        self.assertEqual(report("info", self.file("v 0 0 0\n"))["triangles"], 0)

    def test_any_file_name_stays_text_in_json(self):
        for name, shown in [('a "b"\\\né.obj', 'a "b"\\\né.obj'), ("\udce9.obj", "?.obj")]:
            self.assertEqual(report("info", self.file(YARD, name))["file"], str(self.folder / shown))

    def test_dropped_bodies_come_to_rest(self):
        count = 30 if SHORT else 1000
        for subject in ["level", self.file(YARD)]:
            level = report("run", subject, "--drop", str(count), "--steps=400")["level"]
            self.assertEqual((level["dropped"], level["passed_through"]), (count, 0))
            self.assertGreaterEqual(level["at_rest"], 0.95 * count)

    @unittest.skipIf(SHORT, "it takes too long under the sanitizers")
    def test_rocks_use_both_general_algorithms(self):
        calls = report("run", "rocks", "--steps", "120")["calls"]
        self.assertTrue(calls["gjk"] and calls["xenocollide"])

    def test_threads_and_lanes_leave_the_hash_alone(self):
        for scene in ["pyramid", "ragdolls"]:
            runs = [report("run", scene, "--steps", "3" if SHORT else "60", "--threads", n, "--lanes", n) for n in "14"]
            self.assertEqual([run["threads"] for run in runs], [1, 4])
            self.assertEqual(runs[0]["hash"], runs[1]["hash"])

    def test_the_broad_phase_leaves_the_hash_alone(self):
        names = ["auto", "tree", "sweep", "axes", "grid", "kd", "brute"]
        runs = [report("run", "shapes", "--steps", "3" if SHORT else "60", "--pairs", name) for name in names]
        self.assertEqual([run["pairs"] for run in runs[1:]], names[1:])
        self.assertEqual(len({run["hash"] for run in runs}), 1)

    def test_the_trace_follows_free_fall(self):
        trace = self.folder / "poses.csv"
        cairn("run", self.file(YARD), "--drop", "3", "--steps", "6", "--trace", str(trace), check=True)
        rows = list(csv.DictReader(trace.read_text().splitlines()))
        self.assertEqual((len(rows), rows[-1]["step"], rows[-1]["body"]), (21, "6", "3"))
        self.assertAlmostEqual(float(rows[0]["y"]) - float(rows[18]["y"]), 9.81 * 0.01 / 2, places=5)

    def test_progress_shows_only_on_a_terminal(self):
        words = ["run", "level", "--drop", "2", "--steps", "20"]
        self.assertEqual(cairn(*words).stderr, "")
        reader, terminal = pty.openpty()
        subprocess.run([os.environ["CAIRN"], *words], stdout=subprocess.DEVNULL, stderr=terminal, check=True)
        self.assertIn(b"step 1 of 20", os.read(reader, 4096))
        os.close(reader)
        os.close(terminal)

    def test_list_names_scenes_that_run(self):
        names = [line.split()[0] for line in cairn("list", check=True).stdout.splitlines()]
        self.assertLessEqual({"pyramid", "dominoes", "conveyor", "hillside", "truth_chain"}, set(names))
        self.assertEqual(report("run", names[-1], "--steps", "2")["steps"], 2)

    def test_each_command_has_help(self):
        for words, part in [([], "cairn info"), (["run"], "--trace"), (["view"], "--png"), (["list"], "scene"), (["info"], "--json")]:
            self.assertIn(part, cairn(*words, "--help", check=True).stdout)

    def test_mistakes_get_one_line_and_lose_nothing(self):
        yard = self.file(YARD)
        kept = self.file("kept", "poses.csv")
        self.assert_fails(1, "bad.obj:2: a face uses vertex 2", "run", self.file("v 0 0 0\nf 1 2 1\n", "bad.obj"), "--trace", kept)
        self.assert_fails(1, "no floor", "run", self.file(YARD.replace("1 2 3 4", "4 3 2 1"), "roof.obj"), "--drop", "5")
        self.assert_fails(1, "neither a scene nor a file", "run", "piramid")
        self.assert_fails(1, "cannot write", "run", yard, "--trace", str(self.folder / "no/such.csv"))
        self.assert_fails(2, "overwrite", "run", yard, "--trace", yard)
        self.assert_fails(2, '--steps is "-1"', "run", yard, "--steps", "-1")
        self.assert_fails(2, "--drop needs a value", "run", yard, "--drop")
        self.assert_fails(2, "--drop needs a level", "run", "pyramid", "--drop", "5")
        self.assert_fails(2, "--json takes no value", "info", yard, "--json=1")
        self.assert_fails(2, "unexpected", "list", "top")
        self.assert_fails(2, "unknown option", "info", yard, "--steps", "1")
        self.assertEqual((Path(yard).read_text(), Path(kept).read_text()), (YARD, "kept"))


if __name__ == "__main__":
    unittest.main()
