schema:
  public:
    limit: {type: text, description: The new limit.}
