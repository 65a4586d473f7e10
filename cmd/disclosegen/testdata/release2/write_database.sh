#!/usr/bin/env bash
# Prints a database. Its argument is examples/bank, built in a checkout of 848d514 for format1.sql, or of 16661d1 for format2.sql.
set -euo pipefail
db=$(mktemp -d)/bank.db
export DISCLOSURE_GATE_TOKEN=a-token-for-tests
"$1" serve -addr 127.0.0.1:0 -db "$db" 2>"$db.log" &
until gate=$(grep -o 'http://.*/gate' "$db.log"); do sleep 0.1; done
post() { curl -sS --noproxy '*' -H "Authorization: Bearer $DISCLOSURE_GATE_TOKEN" -d "{\"call\": \"$2\", $3}" "$gate/$1" >&2; }
reissue() { for route in read_back action; do post $route verified "\"action\": \"reissue_card\", \"inputs\": {\"card\": \"9931\", \"address\": $1}"; done; }

for call in verified guesser; do
	post begin $call '"number": "+15550100"'
	post answer $call '"answer": "yes"'
done
post verify verified '"factor": "passphrase", "secret": "blue heron"'
reissue '{"on_file": true}'

# A second card is posted, but the bank reports a failure, so that request stays pending.
post step_up verified '"tier": "high"'
post verify verified '"factor": "one_time_code", "secret": "246810"'
sqlite3 "$db" "CREATE TRIGGER lose_reply AFTER INSERT ON posted_cards BEGIN SELECT RAISE(FAIL, 'the reply was lost'); END"
reissue '{"line1": "7 Große Mühle", "city": "Köln", "postcode": "50667"}'
sqlite3 "$db" "DROP TRIGGER lose_reply"

post verify guesser '"factor": "passphrase", "secret": "red kite"'
post verify guesser '"factor": "passphrase", "secret": "grey owl"'

kill $!
wait
echo "-- Written at $(date -u +%FT%TZ)"
sqlite3 "$db" .dump
