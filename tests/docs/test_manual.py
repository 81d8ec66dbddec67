"""The manual's links lead somewhere, its names exist, and each of its code samples has a test."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", ROOT / "bench/README.md", *ROOT.glob("docs/**/*.md")]}


def anchors(text):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"^#+ (.*)", text, re.M)}


class Manual(unittest.TestCase):
    def test_links(self):
        for page, text in PAGES.items():
            for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"```.*?```", "", text, flags=re.S)):
                path = (page.parent / target).resolve() if target else page
                self.assertTrue(path.exists() and (not anchor or anchor in anchors(path.read_text())), f"{page}: {target}#{anchor}")

    def test_the_readme_lists_every_page(self):
        for page in ROOT.glob("docs/*.md"):
            self.assertIn(f"(docs/{page.name})", PAGES[ROOT / "README.md"])

    def test_names(self):
        files = [path for folder in ("include", "src", "bindings", "cmake", "demos", "tests", "bench") for path in (ROOT / folder).rglob("*")]
        texts = [path.read_text(errors="replace") for path in [*files, ROOT / "CMakeLists.txt"] if path.is_file() and path.suffix != ".md"]
        known = set(re.findall(r"\b(?:cairn|cn|CAIRN)_\w+", " ".join(texts))) | {"CAIRN_URL", "cairn_noun_verb"}
        for page, text in PAGES.items():
            self.assertEqual(set(re.findall(r"\b(?:cairn|cn|CAIRN)_\w*[^\W_]\b", text)) - known, set(), page)

    def test_every_page_with_code_is_one_that_a_test_runs(self):
        runners = "".join(path.read_text() for path in [*ROOT.glob("tests/package/*.sh"), ROOT / "tests/docs/CMakeLists.txt"])
        run = set(" ".join(re.findall(r"(?:for page in|foreach\(name|blocks \w+) ([\w -]+)", runners)).split()) | {"README"}
        self.assertEqual({page.stem for page, text in PAGES.items() if re.search(r"^```(c|cpp|lua|cmake)$", text, re.M)} - run, set())


if __name__ == "__main__":
    unittest.main()
