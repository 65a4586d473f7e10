customers:
  g-0001:
    number: +447700900150
    identifier: 500600
    answers: {pin: 7351}
    fields: {first_name: Pat, balance: 18.40}
    records: {card: [9931], address: [14 Wexley Row, 3 Example Court]}
