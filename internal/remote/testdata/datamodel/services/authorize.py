def authorize(requirement_sets, credentials):
    return "the gate"
