customers:
  c-1:
    identifier: 100200
    answers: {pin: 1357}
    actions: {direct_debit: {quote: {monthly: 86.50}}}
