"""The viewer: pictures with no display, and the real window on a virtual one."""

import math
import os
import re
import struct
import subprocess
import tempfile
import time
import unittest
import zlib
from pathlib import Path

EFFORT = os.environ.get("CAIRN_TEST_EFFORT")
NO_DISPLAY = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
YARD = "v -20 0 -20\nv -20 0 20\nv 20 0 20\nv 20 0 -20\nf 1 2 3 4\n"
PATIENCE = 60  # s


def cairn(*words, **variables):
    return subprocess.run([os.environ["CAIRN"], *words], capture_output=True, text=True, env=NO_DISPLAY | variables)


def read_png(path):
    """Rows of (red, green, blue)."""
    data, packed, at = Path(path).read_bytes(), b"", 8
    width, height = struct.unpack(">II", data[16:24])
    while at < len(data):
        size, kind = struct.unpack(">I4s", data[at : at + 8])
        packed += data[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    raw, rows, above = zlib.decompress(packed), [], [0] * (3 * width + 3)
    for y in range(height):
        method, *line = raw[y * (3 * width + 1) : (y + 1) * (3 * width + 1)]
        row = [0, 0, 0]
        for x, byte in enumerate(line):
            left, up, corner = row[x], above[x + 3], above[x]
            nearest = min(left, up, corner, key=lambda value: abs(left + up - corner - value))
            row.append((byte + (0, left, up, (left + up) // 2, nearest)[method]) % 256)
        rows.append(list(zip(row[3::3], row[4::3], row[5::3])))
        above = row
    return rows


def is_vivid(pixel):
    return max(pixel) - min(pixel) > 60


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.png = str(self.folder / "out.png")


class Pictures(InFolder):
    def picture(self, *words, size="160x90", **variables):
        result = cairn("view", *words, "--size", size, "--png", self.png, **variables)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.facts = [int(number) for number in re.findall(r" (\d+) ", result.stdout.split(":")[-1])]
        return read_png(self.png)

    def test_a_cube_is_where_perspective_puts_it_and_casts_a_shadow(self):
        rows = self.picture("truth_heavy", size="320x180")
        self.assertEqual((len(rows), len(rows[0])), (180, 320))
        # The lower cube's centre is 0.4 m under the focus and 5 m from the eye: 18 pixels under the middle.
        self.assertTrue(is_vivid(rows[108][160]))
        self.assertFalse(any(is_vivid(rows[y][x]) for x, y in [(160, 10), (160, 175), (110, 108), (210, 108)]))
        self.assertLess(sum(rows[125][110]), 0.75 * sum(rows[125][210]))  # the sun is to the right

    def test_steps_and_each_overlay_change_the_picture(self):
        plain = self.picture("cradle", "--steps", "20")
        self.assertEqual(plain, self.picture("cradle", "--steps", "20", "--threads", "1", "--lanes", "1"))
        self.assertNotEqual(plain, self.picture("cradle"))
        seen = [self.picture("bridge", "--steps", "70")]
        for overlay in "contacts impulses joints bounds trees islands colours sleep".split()[: 1 if EFFORT == "short" else 8]:
            seen.append(self.picture("bridge", "--steps", "70", "--show", overlay))
            self.assertNotIn(seen[-1], seen[:-1], overlay)

    def test_the_panel_has_words_even_with_no_font(self):
        rows = self.picture("cradle", "--panel", size="640x100", CAIRN_FONT=str(self.folder / "none.ttf"))
        self.assertGreater(sum(min(pixel) > 200 for row in rows[16:88] for pixel in row[16:140]), 200)

    @unittest.skipIf(EFFORT == "short", "it takes too long under the sanitizers")
    def test_ten_thousand_bodies_take_a_draw_call_for_each_shape_and_pass(self):
        self.picture("level", "--drop", "10000")
        self.assertEqual(self.facts, [10001, 5, 2 * 5 + 3])  # shadow and colour; then sky, occlusion and composing

    @unittest.skipUnless(EFFORT == "full", "it takes a minute")
    def test_every_scene_has_something_to_see(self):
        for line in cairn("list").stdout.splitlines():
            rows = self.picture(line.split()[0], "--steps", "20", size="320x180")
            self.assertGreater(sum(is_vivid(pixel) for row in rows for pixel in row), 20, line)

    def assert_fails(self, status, cause, *words, **variables):
        result = cairn("view", *words, **variables)
        self.assertEqual((result.returncode, result.stdout, result.stderr.count("\n")), (status, "", 1), result.stderr)
        self.assertIn(cause, result.stderr)

    def test_each_failure_gets_one_line_and_loses_nothing(self):
        yard = self.folder / "yard.obj"
        yard.write_text(YARD)
        Path(self.png).write_text("kept")
        self.assert_fails(1, "there is no display", "top")
        self.assert_fails(1, "OpenGL 3.3 is not available", "top", "--png", self.png, MESA_GL_VERSION_OVERRIDE="2.1")
        self.assert_fails(1, "OpenGL 3.3 is not available", "top", "--png", self.png, __EGL_VENDOR_LIBRARY_DIRS=str(self.folder))
        self.assert_fails(1, "neither a scene nor a file", "tpo", "--png", self.png)
        for path in [self.folder / "no/such.png", self.folder, "/dev/full"]:
            self.assert_fails(1, "cannot write", "top", "--size", "16x16", "--png", str(path))
        self.assert_fails(2, "overwrite", str(yard), "--png", str(yard))
        self.assert_fails(2, "no overlay", "top", "--show", "joints,bonds")
        self.assert_fails(2, '--size is "9000x20"', "top", "--size", "9000x20")
        self.assertEqual({path.name: path.read_text() for path in self.folder.iterdir()}, {"yard.obj": YARD, "out.png": "kept"})


class Window(InFolder):
    """What happens is read from the window's title."""

    @classmethod
    def setUpClass(cls):
        reader, writer = os.pipe()
        words = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset"]
        server = subprocess.Popen(words, pass_fds=[writer], stderr=subprocess.DEVNULL)
        cls.addClassCleanup(server.wait)
        cls.addClassCleanup(server.terminate)
        os.close(writer)
        with open(reader) as number:
            cls.variables = NO_DISPLAY | {"DISPLAY": f":{int(number.readline())}"}

    def do(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.variables, capture_output=True, text=True).stdout.strip()

    def wait_for(self, look):
        deadline = time.monotonic() + PATIENCE
        while not (found := look()):
            self.assertIsNone(self.program.poll(), "the program has ended")
            self.assertLess(time.monotonic(), deadline, self.do("search", "--name", "C", "getwindowname"))
            time.sleep(0.03)
        return found

    def start(self, *words, title="Cairn: "):
        self.program = subprocess.Popen(words, env=self.variables, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.program.communicate)
        self.addCleanup(self.program.kill)
        self.window = self.wait_for(lambda: self.do("search", "--onlyvisible", "--name", title))
        self.do("windowfocus", "--sync", self.window)

    def title(self, pattern):
        return self.wait_for(lambda: re.search(pattern, self.do("getwindowname", self.window)))

    def point_at(self, x, y):
        self.do("mousemove", "--window", self.window, x, y)

    def quit(self):
        self.do("key", "Escape")
        self.assertEqual(self.program.wait(PATIENCE), 0)

    def test_a_script_is_loaded_again_when_it_is_saved_and_a_broken_one_leaves_the_last(self):
        script = self.folder / "balls.lua"
        text = "local world = ...\nfor i = 1, %s do world:create_body {shape = require 'cairn'.sphere(0.4), position = {i, 0, 0}} end"
        script.write_text(text % 2)
        self.start(os.environ["CAIRN"], "view", script, "--paused", "--size", "320x180")
        self.title("2 bodies$")
        script.write_text(text % 3)
        self.title("3 bodies$")
        script.write_text(text % "(")
        time.sleep(0.5)
        self.do("key", "n")
        self.title("step 1 .* 3 bodies$")
        (self.folder / "new").write_text(text % 4)
        (self.folder / "new").replace(script)
        self.title("step 0 .* 4 bodies$")
        self.quit()

    def test_a_user_steps_drags_shoots_pauses_rewinds_and_switches_scene(self):
        self.start(os.environ["CAIRN"], "view", "truth_heavy", "--paused", "--size", "640x360")
        self.title(r"truth_heavy .* step 0 \(paused\), 3 bodies$")
        self.do("key", "n", "n", "n")
        self.title(r"step 3 \(paused\)")

        self.point_at(320, 140)
        self.do("mousedown", 1)
        self.addCleanup(self.do, "mouseup", 1)
        self.title(r"step 3 \(paused\).*holding one at \(-?0.00, 1.(49|50), -?0.00\)")
        self.do("key", "p")
        self.point_at(320, 10)
        self.title(r"step \d+, .*holding one at \(\S+ 2\.[3-9]")
        self.do("mouseup", 1, "key", "space")
        self.title("4 bodies$")

        self.do("key", "p")
        step = int(self.title(r"step (\d+) \(paused\)")[1])
        time.sleep(0.5)
        self.do("key", "n")
        self.title(rf"step {step + 1} \(paused\)")
        self.do("key", "z")
        self.wait_for(lambda: int(self.title(r"step (\d+) \(paused\)")[1]) <= step)
        self.do("keydown", "z")
        self.addCleanup(self.do, "keyup", "z")
        self.title(r"step 0 \(paused\), 3 bodies$")
        self.do("keyup", "z", "key", "n")
        self.title(r"step 1 \(paused\)")
        self.do("key", "r")
        self.title(r"truth_heavy .* step 0 \(paused\), 3 bodies")
        self.do("key", "Down")
        self.title("truth_chain .* step 0")
        self.point_at(40, 16 + 4 * 18 + 9)  # the list's fifth row
        self.do("click", 1)
        self.title("Cairn: cradle")

        self.do("key", "F12")
        self.wait_for((self.folder / "cairn-1.png").exists)
        self.quit()

    def test_a_user_walks_and_jumps_in_a_level_of_their_own(self):
        (self.folder / "yard.obj").write_text(YARD)
        self.start(os.environ["CAIRN"], "view", "yard.obj", "--drop", "1", "--size", "160x90")
        self.do("key", "g")
        place = r"playing at \((\S+), (\S+), (\S+)\)"
        start = [float(value) for value in self.title(place).groups()]
        self.do("keydown", "w")
        self.addCleanup(self.do, "keyup", "w")
        self.wait_for(lambda: math.dist(start, map(float, self.title(place).groups())) > 1.5)
        self.do("keyup", "w", "keydown", "space")
        self.addCleanup(self.do, "keyup", "space")
        self.wait_for(lambda: float(self.title(place)[2]) > 0.5)
        self.do("keyup", "space", "key", "g")
        self.title(r"bodies$")
        self.quit()

    def test_the_panel_changes_substeps_threads_lanes_and_broad_phase(self):
        self.start(os.environ["CAIRN"], "view", "top", "--paused", "--threads", "1", "--lanes", "4", "--size", "480x360")
        for row, settings in enumerate(["substeps 9, threads 1, lanes 4", "9, threads 2, lanes 4", "9, threads 2, lanes 8", "pairs tree"]):
            self.point_at(455, 286 + 18 * row)
            self.do("click", 1)
            self.title(settings)
        self.do("key", "Down")
        self.title(r"shapes \(substeps 9, threads 2, lanes 8, pairs tree")
        self.quit()

    def test_slow_motion_takes_an_eighth_of_the_steps(self):
        self.start(os.environ["CAIRN"], "view", "truth_throw", "--paused", "--size", "64x64")
        self.title("step 0")
        begun = time.monotonic()
        self.do("key", "m", "p")
        steps = int(self.title(r"step (\d\d+),")[1])
        self.assertLess(steps, 60 / 8 * (time.monotonic() - begun) + 3)
        self.quit()

    def test_a_display_with_no_opengl_gets_one_line(self):
        result = cairn("view", "top", DISPLAY=self.variables["DISPLAY"], MESA_GL_VERSION_OVERRIDE="2.1")
        self.assertEqual((result.returncode, result.stderr.count("\n")), (1, 1))
        self.assertIn("OpenGL 3.3 is not available", result.stderr)

    def test_the_example_with_its_own_loop_drops_a_crate(self):
        self.start(Path(os.environ["EXAMPLES"]) / "own_loop", title="Crates")
        self.do("key", "space")
        self.title("Crates: 1")
        self.quit()


if __name__ == "__main__":
    unittest.main()
