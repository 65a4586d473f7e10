responses:
  utter_account_closed:
    - text: Your account is closed.
