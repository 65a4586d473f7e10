"""The sample bank as an HTTP backend for `disclosegen serve`. backend.yaml describes it.

It is all that a team writes: lookups and actions, with no policy. A real backend stores
a hash of the passphrase, sends a fresh code each time, and keeps what it has done on disk.
"""

import hmac
import json
import os
import sys
import threading
from collections.abc import Callable
from datetime import datetime
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]

TOKEN = os.environ["DISCLOSURE_BACKEND_TOKEN"].strip()

# The one sample customer.
JORDAN = "c-0001"
JOINED = "2019-03-04T00:00:00Z"
PROFILE = {
    "customer_name": "Jordan",
    "customer_tier": "Premier",
    "member_since": 2019,
    "default_account_label": "Everyday Checking",
    "default_account_id": "acc_checking",
    "balance": "$3,418.27",
}
ADDRESS = {"line1": "14 Wexley Row", "city": "Bristol", "postcode": "BS1 4TR"}

posted_cards: dict[str, str] = {}
printer = threading.Lock()


def same(said: str, right: str) -> bool:
    """Compares letters and digits alone, since speech has no case or punctuation."""
    said, right = ("".join(filter(str.isalnum, text.casefold())) for text in (said, right))
    return hmac.compare_digest(said.encode(), right.encode())


def facts(_: Json) -> Json:
    hour = datetime.now().hour
    time_of_day = "morning" if hour < 12 else "afternoon" if hour < 18 else "evening"
    return {"fields": {"time_of_day": time_of_day}}


def reissue_card(request: Json) -> Json:
    """Posts one card for each key, however often it is asked."""
    with printer:
        reference = posted_cards.setdefault(request["key"], f"NB-{1001 + len(posted_cards)}")
    return {"reference": reference}


PATHS: dict[str, Callable[[Json], Json]] = {
    "/facts": facts,
    "/by_number": lambda r: {"customer": JORDAN if r["number"] == "+15550100" else None},
    "/by_identifier": lambda r: {"customer": JORDAN if same(r["identifier"], "100200") else None},
    "/profile": lambda _: {"fields": PROFILE},
    "/records/card": lambda _: {"records": [{"parts": {"value": "9931"}, "since": JOINED}]},
    "/records/address": lambda _: {"records": [{"parts": ADDRESS, "since": JOINED}]},
    "/check/passphrase": lambda r: {"right": same(r["answer"], "blue heron")},
    "/send/one_time_code": lambda _: {},
    "/check/one_time_code": lambda r: {"right": same(r["answer"], "246810")},
    "/actions/view_transactions": lambda _: {
        "returns": {"transactions": ["a payroll deposit of $2,150.00 on 22 July"]}
    },
    "/actions/reissue_card": reissue_card,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        authorization = self.headers.get("Authorization", "")
        if not hmac.compare_digest(authorization.encode(), f"Bearer {TOKEN}".encode()):
            self.send_error(HTTPStatus.UNAUTHORIZED)
            return
        if self.path not in PATHS:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = json.dumps(PATHS[self.path](request)).encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # the default of 5 drops connections when calls overlap


if __name__ == "__main__":
    server = Server(("127.0.0.1", int(sys.argv[1]) if len(sys.argv) > 1 else 9000), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
