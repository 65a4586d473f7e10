package spec

func rasaNameClashes(*Spec) Findings { return nil }
