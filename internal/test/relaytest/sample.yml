# The customers of the saved calls in guard/talk/testdata.
customers:
  jordan:
    number: +15550100
    identifier: 100200
    answers: {passphrase: blue heron, code: 246810, approval: 246810, pin: 7351}
    fields: {customer_name: Jordan, balance: 2150, account_id: acc_main}
    records:
      card: [9931]
      address: [{line1: 14 Wexley Row, city: Bristol, postcode: BS1 4TR, since: 2019-03-04}]
    actions:
      view_transactions: {returns: {transactions: [rent of 900 dollars, groceries of 40 dollars]}}
  sam:
    number: +15550101
    identifier: 300400
    answers: {passphrase: blue heron, code: 246810, approval: 246810, pin: 7351}
    fields: {customer_name: Sam, balance: 2150, account_id: acc_main}
    records:
      card: [4417, 4471]
      address: [{line1: 14 Wexley Row, city: Bristol, postcode: BS1 4TR, since: 2019-03-04}]
    actions:
      view_transactions: {returns: {transactions: [rent of 900 dollars, groceries of 40 dollars]}}
