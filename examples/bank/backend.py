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

# Both are made up.
CUSTOMERS: dict[str, Json] = {
    "c-0001": {
        "number": "+15550100",
        "identifier": "100200",
        "passphrase": "blue heron",
        "code": "246810",
        "profile": {
            "customer_name": "Jordan",
            "customer_tier": "Premier",
            "member_since": 2019,
            "default_account_label": "Everyday Checking",
            "default_account_id": "acc_checking",
            "balance": "$3,418.27",
        },
        "cards": [{"value": "9931"}],
        "addresses": [{"line1": "14 Wexley Row", "city": "Bristol", "postcode": "BS1 4TR"}],
        "payments": ["a payroll deposit of 2,150 dollars on the 22nd"],
    },
    "c-0002": {
        "number": "+15550102",
        "identifier": "100300",
        "passphrase": "green kettle",
        "code": "135791",
        "profile": {
            "customer_name": "Sam",
            "customer_tier": "Standard",
            "member_since": 2016,
            "default_account_label": None,
            "default_account_id": None,
            "balance": "$212.40",
        },
        "cards": [{"value": "5208"}, {"value": "7764"}],
        "addresses": [{"line1": "8 Sample Street", "city": "York", "postcode": "YO1 7HH"}],
        "payments": [],
    },
}

posted_cards: dict[str, str] = {}
printer = threading.Lock()


def same(said: str, right: str) -> bool:
    """Compares letters and digits alone, since speech has no case or punctuation."""
    said, right = ("".join(filter(str.isalnum, text.casefold())) for text in (said, right))
    return hmac.compare_digest(said.encode(), right.encode())


def find(key: str, said: str) -> Json:
    return {"customer": next((id for id, c in CUSTOMERS.items() if same(said, c[key])), None)}


def customer(request: Json) -> Json:
    return CUSTOMERS[request["customer"]]


def on_file(records: list[Json]) -> Json:
    return {"records": [{"parts": parts, "since": "2019-03-04T00:00:00Z"} for parts in records]}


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
    "/by_number": lambda r: find("number", r["number"]),
    "/by_identifier": lambda r: find("identifier", r["identifier"]),
    "/profile": lambda r: {"fields": customer(r)["profile"]},
    "/records/card": lambda r: on_file(customer(r)["cards"]),
    "/records/address": lambda r: on_file(customer(r)["addresses"]),
    "/check/passphrase": lambda r: {"right": same(r["answer"], customer(r)["passphrase"])},
    "/send/one_time_code": lambda _: {},
    "/check/one_time_code": lambda r: {"right": same(r["answer"], customer(r)["code"])},
    "/actions/block_card": lambda _: {},
    "/actions/view_transactions": lambda r: {"returns": {"transactions": customer(r)["payments"]}},
    "/actions/reissue_card": reissue_card,
    "/handoff": lambda _: {},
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
