"""Hooks for `mkdocs.yml`. They make pages of the README, the notebook and the examples, so that no text has a copy."""

import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
# Code comes first, so that what only looks like a link, as `f[0](x)` does, is passed over.
CODE_OR_LINK = re.compile(r"(?s:```.*?```)|`[^`]*`|\[(?P<text>[^\[\]]*)\]\((?P<path>[\w./-]+)(?P<anchor>#[\w-]*)?\)")

log = logging.getLogger("mkdocs.manual")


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


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for file in list(files):
        path = Path(file.src_uri)
        if convert := CONVERTERS.get(path.suffix):
            download = f'<a href="{path.name}" download>Download <code>docs/{file.src_uri}</code></a>'
            content = "\n\n".join([*convert(DOCS / path), download])
            files.append(File.generated(config, path.with_suffix(".md").as_posix(), content=content))
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    from_docs = readme.replace("](docs/", "](").replace("](LICENSE", "](../LICENSE")
    files.append(File.generated(config, "index.md", content=from_docs))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Links are written for a checkout. Point them at the pages made above, and unlink what the site does not hold."""

    def relink(match: re.Match[str]) -> str:
        if not match["path"]:
            return match[0]
        target = ((DOCS / page.file.src_uri).parent / match["path"]).resolve()
        if not target.is_relative_to(DOCS) or target.is_relative_to(DOCS / "examples/extension"):
            if not target.exists():
                log.warning("%s links to %s, which does not exist", page.file.src_uri, match["path"])
            return match["text"]
        if target.suffix in CONVERTERS:
            return f"[{match['text']}]({match['path'].removesuffix(target.suffix)}.md{match['anchor'] or ''})"
        return match[0]

    return CODE_OR_LINK.sub(relink, markdown)


def on_page_content(html: str, page: Page, **_: object) -> None:
    """The sidebar would clip a name such as `nn.functional.adaptive_avg_pool2d`, so it shows the last part."""
    if page.file.src_uri.startswith("api/"):
        for entry in (entry for title in page.toc for section in title.children for entry in section.children):
            entry.title = entry.title.rpartition(".")[2]
