responses:
  utter_ask_branch:
    - text: Key in the branch code.
  utter_branch:
    - text: "Branch {session.find_branch.branch} is near."
