facts: {open_now: yes}
customers:
  c1:
    number: +15550100
    identifier: {name: Sam Sample, born: 1990-01-31}
    answers:
      questions: {pet: Rex, postcode: ab1 2, last_bill: 42.5}
      approval: 246810
    fields: {first_name: Sam}
    records: {mobile: +15550100}
    acts_for: [{customer: c2, role: parent, label: Alex}]
  c2:
    records:
      visit: &visit {id: v1, day: 2030-02-01, status: booked}
    actions:
      list:
        returns: {visits: [*visit], next: *visit}
