"""A stand-in for a schema registry, with the paths and errors of Confluent's REST API."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer


class Registry:
    def __init__(self, login=None):
        self.pages = {}
        self.requests = []
        registry = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                path = self.path.split("?")[0]
                registry.requests.append(path)
                status, page = 200, registry.pages.get(path)
                wanted = login and "Basic " + base64.b64encode(login.encode()).decode()
                if wanted and self.headers["Authorization"] != wanted:
                    status, page = 401, {"error_code": 401}
                elif page is None:
                    status, page = 404, {"error_code": 40403}
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(page).encode())

            def log_message(self, *_):
                pass

        self.server = HTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server.server_port}"
        self.url = f"http://{self.address}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def add(self, id, schema, subject=None, **more):
        entry = {"schema": schema if isinstance(schema, str) else json.dumps(schema), **more}
        self.pages[f"/schemas/ids/{id}"] = entry
        if subject:
            versions = self.pages.setdefault(f"/subjects/{subject}/versions", [])
            versions.append(len(versions) + 1)
            self.pages[f"/subjects/{subject}/versions/{len(versions)}"] = entry

    def close(self):
        self.server.shutdown()
        self.server.server_close()
