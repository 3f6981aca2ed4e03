"""A stand-in for a schema registry, with the paths and errors of Confluent's REST API."""

import base64
import json
import re
import ssl
import threading
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, unquote, urlsplit


def context_of(subject):
    return re.match(r"(:\.[^:]*:)?", subject or "")[0]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        subject = parse_qs(url.query).get("subject", [""])[0]
        self.answer(self.server.registry.pages.get(context_of(subject) + unquote(url.path)))

    def do_POST(self):
        registry, path = self.server.registry, unquote(urlsplit(self.path).path)
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if path.startswith("/subjects/"):
            subject = path.removeprefix("/subjects/").removesuffix("/versions")
            self.answer(registry.register(subject, json.loads(body)))
        else:
            self.answer(registry.pages.get(path))

    def answer(self, page):
        registry, status = self.server.registry, 200
        registry.requests.append(self.path.split("?")[0])
        registry.last_headers = self.headers
        wanted = registry.login and "Basic " + base64.b64encode(registry.login.encode()).decode()
        if wanted and self.headers["Authorization"] != wanted:
            status, page = 401, {"error_code": 401}
        elif page is None:
            status, page = 404, {"error_code": 40403, "message": "Not found"}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(page).encode())

    def log_message(self, *_):
        pass


class Registry:
    def __init__(self, login=None, certificate=None):
        self.login = login
        self.pages = {}
        self.requests = []
        self.last_headers = None
        self.registered = {}
        self.server = HTTPServer(("127.0.0.1", 0), Handler)
        self.server.registry = self
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate)
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.address = f"127.0.0.1:{self.server.server_port}"
        self.url = f"{'https' if certificate else 'http'}://{self.address}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def add(self, id, schema, subject=None, **more):
        """Each context has ids of its own, and a GUID is the same in all of them."""
        entry = {"schema": schema if isinstance(schema, str) else json.dumps(schema), **more}
        entry |= {"id": id, "guid": str(uuid.uuid5(uuid.NAMESPACE_OID, entry["schema"]))}
        self.pages[f"{context_of(subject)}/schemas/ids/{id}"] = entry
        self.pages[f"/schemas/guids/{entry['guid']}"] = entry
        if subject:
            versions = self.pages.setdefault(f"/subjects/{subject}/versions", [])
            versions.append(len(versions) + 1)
            entry |= {"subject": subject, "version": len(versions)}
            self.pages[f"/subjects/{subject}/versions/{len(versions)}"] = entry
        return entry

    def register(self, subject, entry):
        """Serves a real serializer, which registers a schema and may then look it up."""
        key = (subject, entry["schema"])
        if key not in self.registered:
            self.registered[key] = self.add(100 + len(self.registered), subject=subject, **entry)
        return self.registered[key]

    def close(self):
        self.server.shutdown()
        self.server.server_close()
