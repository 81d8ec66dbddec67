"""Runs the cairn program for a test, which has a folder of its own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
SHORT = os.environ.get("CAIRN_TEST_EFFORT") == "short"


def cairn(*words, **options):
    return subprocess.run([os.environ["CAIRN"], *words], capture_output=True, text=True, errors="replace", **options)


def report(*words):
    return json.loads(cairn(*words, "--json", check=True).stdout)


class ProgramCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, text, name="level.obj"):
        (self.folder / name).write_text(text)
        return str(self.folder / name)

    def assert_fails(self, status, cause, *words):
        result = cairn(*words)
        self.assertEqual((result.returncode, result.stdout, result.stderr.count("\n")), (status, "", 1))
        self.assertIn(cause, result.stderr)
