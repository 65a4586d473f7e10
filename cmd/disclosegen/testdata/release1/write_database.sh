#!/usr/bin/env bash
# Prints database.sql. Its argument is examples/bank, built in a checkout of 848d514.
set -euo pipefail
db=$(mktemp -d)/bank.db
export DISCLOSURE_GATE_TOKEN=a-token-for-tests
"$1" serve -addr 127.0.0.1:0 -db "$db" 2>"$db.log" &
until gate=$(grep -o 'http://.*/gate' "$db.log"); do sleep 0.1; done
post() { curl -fsS --noproxy '*' -H "Authorization: Bearer $DISCLOSURE_GATE_TOKEN" -d "{\"call\": \"$2\", $3}" "$gate/$1" >&2; }

for call in asked closed verified guesser; do post begin $call '"number": "+15550100"'; done
post answer closed '"answer": "no"'
post answer verified '"answer": "yes"'
post verify verified '"factor": "passphrase", "secret": "blue heron"'
post action verified '"action": "reissue_card", "inputs": {"card": "9931", "address": {"on_file": true}}'
post answer guesser '"answer": "yes"'
post verify guesser '"factor": "passphrase", "secret": "red kite"'
post verify guesser '"factor": "passphrase", "secret": "grey owl"'

kill $!
wait
echo "-- Written at $(date -u +%FT%TZ)"
sqlite3 "$db" .dump
