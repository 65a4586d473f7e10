responses:
  utter_recorded:
    - text: Calls are recorded.
  utter_ask_language:
    - text: Which language?
