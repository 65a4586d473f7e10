customers:
  c-0001:
    identifier: 1001
    answers: {pin: 1357, code: 246810}
    fields: {balance: 812.50}
  c-0002:
    identifier: 1002
    answers: {pin: 2468}
