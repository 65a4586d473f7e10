responses:
  utter_ask_limit:
    - text: "What limit would you like, {session.project.customer_name}?"
  utter_limit_raised:
    - text: "The limit on your {session.project.default_account_label} account is raised."
