# The bank's two made-up customers, for disclosegen play and serve.
reference_prefix: NB-
facts:
  time_of_day: morning
customers:
  c-0001:
    number: +15550100
    identifier: 100200
    answers:
      passphrase: blue heron
      one_time_code: 246810
    fields:
      customer_name: Jordan
      customer_tier: Premier
      member_since: 2019
      default_account_label: Everyday Checking
      default_account_id: acc_checking
      balance: $3,418.27
    records:
      card: [9931]
      address:
        - {line1: 14 Wexley Row, city: Bristol, postcode: BS1 4TR, since: 2019-03-04}
    actions:
      view_transactions:
        returns:
          transactions:
            - a payroll deposit of 2,150 dollars on the 22nd
  c-0002:
    number: +15550102
    identifier: 100300
    answers:
      passphrase: green kettle
      one_time_code: 135791
    fields:
      customer_name: Sam
      customer_tier: Standard
      member_since: 2016
      balance: $212.40
    records:
      card: [5208, 7764]
      address:
        - {line1: 8 Sample Street, city: York, postcode: YO1 7HH, since: 2019-03-04}
    actions:
      view_transactions: {returns: {transactions: []}}
