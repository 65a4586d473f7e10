responses:
  utter_regret:
    - text: Sorry to hear that.
  utter_all_the_best:
    - text: All the best.
