"""Serve an exported model, with no PyTorch: `python serve.py model.pt2 8000`.

    curl -d '{"ids": [[5, 17, 3]]}' http://127.0.0.1:8000
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import tinytensor as tt

model = tt.freeze(tt.export.load(sys.argv[1]).module())


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        try:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            result = model(tt.tensor(request["ids"]))
            status, answer = 200, {name: tensor.tolist() for name, tensor in result.items()}
        except (LookupError, RuntimeError, TypeError, ValueError) as error:
            status, answer = 400, {"error": str(error)}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


with ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler) as server:
    print(f"serving on port {server.server_port}", flush=True)
    server.serve_forever()
