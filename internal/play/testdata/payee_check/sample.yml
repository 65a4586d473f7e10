customers:
  c-0001: {identifier: 100100, answers: {pin: 1357}, actions: {pay: {quote: {check: match}}}}
  c-0002: {identifier: 100200, answers: {pin: 1357}, actions: {pay: {quote: {check: close, held_by: Samuel Sample}}}}
  c-0003: {identifier: 100300, answers: {pin: 1357}, actions: {pay: {quote: {check: close}}}}
