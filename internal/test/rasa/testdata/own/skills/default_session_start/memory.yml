schema:
  public:
    language: {type: text, description: The language that the caller wants.}
