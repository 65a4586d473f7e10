customers:
  c-1:
    identifier: 100200
    answers: {pin: 1357, code: 246810}
    actions: {pay: {quote: {name_check: close}}}
  c-2:
    identifier: 300400
    answers: {pin: 1357, code: 246810}
    actions: {pay: {quote: {name_check: different}}}
