# Made-up subscribers. Riley's SIM was changed this week.
reference_prefix: BW-
context: {attestation: A}
customers:
  s-0001:
    number: +12025550120
    identifier: 2025550120
    answers: {account_pin: 135790, spoken_password: blue heron, text_code: 246810, email_code: 11223344}
    fields: {first_name: Casey, plan: Unlimited, amount_due: 64.20, due_date: 2030-01-21, sim_lock: unlocked, sim_swapped: false}
    records:
      email: [casey@example.com]
      address:
        - {street: 12 Sample Street, city: Springfield, zip: 12345}
    actions:
      read_call_detail: {returns: {calls: [one to 555 0134 at noon, one from 555 0188 at six]}}
  s-0002:
    number: +12025550121
    identifier: 2025550121
    answers: {account_pin: 864200, text_code: 246810, email_code: 55667788}
    fields: {first_name: Riley, plan: Basic, amount_due: 25.00, due_date: 2030-01-28, sim_lock: unlocked, sim_swapped: true}
    records:
      email: [riley@example.com]
      address:
        - {street: 7 Example Avenue, city: Springfield, zip: 12345}
