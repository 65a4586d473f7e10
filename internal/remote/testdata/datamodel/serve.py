"""Serves the package that datamodel-code-generator writes here, and prints its address."""

import socket

import uvicorn
from server.main import app

listener = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run(sockets=[listener])
