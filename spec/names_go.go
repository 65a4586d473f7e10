package spec

func goNameClashes(*Spec) Findings { return nil }
