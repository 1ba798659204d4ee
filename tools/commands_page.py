"""A hook of MkDocs, which adds each command's help to commands.md."""

from typing import Any

from splendor.cli import COMMANDS, parser_of


def on_page_markdown(markdown: str, page: Any, **others: object) -> str:
    if page.file.src_uri == "commands.md":
        for name, command in COMMANDS.items():
            markdown += f"\n## {name}\n\n```text\n{parser_of(command).format_help()}```\n"
    return markdown
