responses:
  utter_ask_wants_to_continue:
    - text: What else?
