"""Build the manual as a site, in build/site: `python -m tools.manual`.

Zensical reads only Markdown, from one folder. So this first fills build/manual with the files of docs/, and with pages
made of the README, the notebook and the examples.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
DOCS, PAGES, SETTINGS = ROOT / "docs", ROOT / "build/manual", ROOT / "tools/manual.yml"
# Code comes first, so that what only looks like a link, as `f[0](x)` does, is passed over.
CODE_OR_LINK = re.compile(r"(?s:```.*?```)|`[^`]*`|\[(?P<text>[^\[\]]*)\]\((?P<path>[\w./-]+)(?P<anchor>#[\w-]*)?\)")


def fenced(code: str, language: str) -> str:
    return f"```{language}\n{code.rstrip()}\n```"


def output_block(output: dict[str, Any]) -> str:
    forms = output.get("data") or {"text/plain": output["text"]}
    if "text/html" in forms:
        return f'<div class="output">{"".join(forms["text/html"])}</div>'
    return fenced("".join(forms["text/plain"]), "{.text .output}")


def notebook_blocks(path: Path) -> Iterator[str]:
    """With the outputs that are stored in it. Nothing is run."""
    for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
        source = "".join(cell["source"])
        yield fenced(source, "python") if cell["cell_type"] == "code" else source
        yield from map(output_block, cell.get("outputs", ()))


def script_blocks(path: Path) -> Iterator[str]:
    yield f"# {path.name}"
    yield fenced(path.read_text(encoding="utf-8"), "python")


CONVERTERS = {".ipynb": notebook_blocks, ".py": script_blocks}


def is_on_site(path: Path) -> bool:
    return path.is_relative_to(DOCS) and not path.is_relative_to(DOCS / "examples/extension")


def relinked(markdown: str, source: Path) -> str:
    """Links are written for a checkout. Point them at the pages made here, and unlink what the site does not hold."""

    def relink(match: re.Match[str]) -> str:
        if not match["path"]:
            return match[0]
        target = (source.parent / match["path"]).resolve()
        if not target.exists():
            sys.exit(f"{source.relative_to(ROOT)} links to {match['path']}, which does not exist")
        if not is_on_site(target):
            return match["text"]
        path = match["path"].removeprefix("docs/")  # the README moves into that folder
        if target.suffix in CONVERTERS:
            path = path.removesuffix(target.suffix) + ".md"
        return f"[{match['text']}]({path}{match['anchor'] or ''})"

    return CODE_OR_LINK.sub(relink, markdown)


def page_of(source: Path) -> str:
    if convert := CONVERTERS.get(source.suffix):
        name = source.relative_to(ROOT).as_posix()
        text = "\n\n".join([*convert(source), f'<a href="{source.name}" download>Download <code>{name}</code></a>'])
    else:
        text = source.read_text(encoding="utf-8")
    if source.parent == DOCS / "api":
        # The sidebar would clip a name such as `nn.functional.adaptive_avg_pool2d`, so it shows the last part.
        text = re.sub(r"(?m)^### .*\.(\w+)`?$", r'\g<0> {data-toc-label="\1"}', text)
    return relinked(text, source)


def main() -> None:
    shutil.rmtree(PAGES, ignore_errors=True)
    shutil.copytree(DOCS, PAGES, ignore=shutil.ignore_patterns(".*", "__pycache__", "extension"))
    sources = {"index.md": ROOT / "README.md"}
    for file in PAGES.rglob("*"):
        if file.suffix in (".md", *CONVERTERS):
            path = file.relative_to(PAGES)
            sources[path.with_suffix(".md").as_posix()] = DOCS / path
    listed = set(re.findall(r"(?m)\S+\.md$", SETTINGS.read_text(encoding="utf-8")))
    if unmatched := listed ^ sources.keys():
        sys.exit(f"the pages and the navigation in tools/manual.yml differ in {', '.join(sorted(unmatched))}")
    for name, source in sources.items():
        (PAGES / name).write_text(page_of(source), encoding="utf-8")
    settings = shutil.copy(SETTINGS, PAGES.parent)
    sys.exit(subprocess.call([sys.executable, "-m", "zensical", "build", "--clean", "--strict", "-f", settings]))


if __name__ == "__main__":
    main()
