# Made-up patients. Dana and Morgan share a phone and a name, and Dana acts for two children.
reference_prefix: LC-
facts: {open_now: true}
customers:
  p-0001:
    number: +15550110
    identifier: {born: 1988-04-23}
    answers:
      phone_pin: 135790
      portal_code: 246810
    fields:
      first_name: Dana
      full_name: Dana Sample
      member_id: KX4471
      last_bill: 42.50
      last_visit: 2029-11-19
      next_visit: 2030-01-15
      amount_due: 80.00
      clinician: Dr. Example
      medications: [metformin]
      confidential: false
      results_held: false
    records:
      appointment: &dana
        - {id: a1, day: 2030-01-15, time: "09:30", room: 4, status: booked}
        - {id: a2, day: 2030-02-04, time: "14:15", status: booked}
        - {id: a3, day: 2030-02-20, time: "11:00", status: with the hospital}
      pharmacy:
        - {name: Sample Drugs, zip: 12345}
    actions:
      list_visits: {returns: {appointments: *dana}}
      book_visit: {returns: {time: "10:15"}}
      read_results: {returns: {taken: 2029-11-19, results: [cholesterol normal, iron low]}}
    acts_for:
      - {customer: p-0003, role: parent, label: Alex}
      - {customer: p-0004, role: parent, label: Robin}
  p-0002:
    number: +15550110
    identifier: {born: 1959-10-30}
    answers:
      phone_pin: 864200
    fields: {first_name: Dana, full_name: Dana Sample, member_id: PL9020, last_bill: 120.00, last_visit: 2029-08-14, amount_due: 0.00}
    actions:
      book_visit: {returns: {time: "11:00"}}
      list_visits: {returns: {appointments: []}}
  p-0003:
    fields: {first_name: Alex, next_visit: 2030-01-22, medications: [amoxicillin], confidential: false}
    records:
      appointment: &alex
        - {id: a4, day: 2030-01-22, time: "16:00", status: booked}
    actions:
      list_visits: {returns: {appointments: *alex}}
      book_visit: {returns: {time: "15:30"}}
  p-0004:
    fields: {first_name: Robin, medications: [sertraline], confidential: true}
    actions:
      book_visit: {decline: fully_booked}
      list_visits: {returns: {appointments: []}}
