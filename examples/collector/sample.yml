# Made-up consumers. Lee has disputed the debt.
reference_prefix: HR-
customers:
  d-0001:
    number: +15550130
    identifier: 40012345
    fields: {creditor: Sample Card Company, balance: 3150.00, disputed: false, born: 1979-06-15, zip: 12345, ssn: 0000}
  d-0002:
    identifier: 40067890
    fields: {creditor: Example Auto Loans, balance: 480.00, disputed: true, born: 1991-12-24, zip: 54321, ssn: 0001}
