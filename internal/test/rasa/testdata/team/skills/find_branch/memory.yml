schema:
  public:
    branch: {type: text, description: The code of the branch.}
