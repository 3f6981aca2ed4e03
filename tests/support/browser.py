"""Loads a page in headless Chromium, from a server that notes every request."""

import functools
import http.server
import os
import subprocess
import threading
from html.parser import HTMLParser

from support.tools import install


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.sections, self.rows, self.tips = set(), set(), {}, {}, {}
        self.section = self.open = None
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(attributes)
        self.open = tag
        if tag == "section":
            self.section = dict(attributes)["id"]
        if tag == "tr":
            self.rows.setdefault(self.section, []).append([])
        if tag in ("td", "th"):
            self.rows[self.section][-1].append("")

    def handle_endtag(self, tag):
        self.open = None

    def handle_data(self, text):
        self.sections[self.section] = self.sections.get(self.section, "") + text
        if self.open in ("td", "th"):
            self.rows[self.section][-1][-1] += text
        if self.open == "title":
            self.tips.setdefault(self.section, []).append(text)


def load_page(path):
    """Returns the page as the browser has it, and the paths that it asked for."""
    requests = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    install("browser")
    handler = functools.partial(Handler, directory=path.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{server.server_port}"
        command = [
            "chromium",
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--no-proxy-server",
            f"--user-data-dir={path.parent / 'profile'}",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),  # it refuses root otherwise
            "--dump-dom",
            f"http://{address}/{path.name}",
        ]
        markup = subprocess.run(
            command, capture_output=True, text=True, check=True, timeout=120
        ).stdout
        server.shutdown()
    return Page(markup), requests
