"""A diagram as one HTML file, which holds its own viewer and may load nothing."""

from __future__ import annotations

from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path

import msgspec

from codeken.diagrams.model import Diagram
from codeken.diagrams.timeline import Timeline

_VIEWER = Path(__file__).with_name("viewer")


class Frame(msgspec.Struct):
    """The diagram as it was at the end of one period of the timeline."""

    commit: str
    start: str
    diagram: Diagram


class Contents(msgspec.Struct):
    diagram: Diagram
    repository: str = ""
    timeline: Timeline | None = None
    frames: list[Frame] = []


def as_html(contents: Contents) -> str:
    names = ("viewer.js", "viewer.css", "NOTICES.txt")
    script, style, notices = ((_VIEWER / name).read_text(encoding="utf-8") for name in names)
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:"
    data = msgspec.json.encode(contents).decode().replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(contents.diagram.title)}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<noscript>This diagram needs JavaScript.</noscript>
<div id="viewer"></div>
<script id="contents" type="application/json">{data}</script>
<script>{script}</script>
<template id="licences">{escape(notices, quote=False)}</template>
</body>
</html>"""
