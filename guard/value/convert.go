package value

// Conversions between values and the fields of generated types.

// As returns v as a T, or the zero T if it is none.
func As[T any](v any) T {
	typed, _ := v.(T)
	return typed
}

// AsPointer returns an optional int or bool.
func AsPointer[T any](v any) *T {
	if typed, ok := v.(T); ok {
		return &typed
	}
	return nil
}

// PartsOf returns the parts of a record that was stated or picked, or nil.
func PartsOf(v any) Parts {
	if picked, ok := v.(Picked); ok {
		return picked.Parts
	}
	return As[Parts](v)
}

// Part returns one part of a record, or "" if v states none.
func Part(v any, i int) string {
	if parts := PartsOf(v); parts != nil {
		return parts[i]
	}
	return ""
}

// RecordInput returns the input of a caller who stated a record, or asked for the one on file.
func RecordInput(stated Parts, useOnFile bool) any {
	switch {
	case !useOnFile:
		return stated
	case Present(stated) == nil:
		return TheOneOnFile{}
	}
	return Invalid{} // both at once: there is no telling which the caller meant
}

// IsTheOneOnFile reports whether v asks for the record on file.
func IsTheOneOnFile(v any) bool {
	_, ok := v.(TheOneOnFile)
	return ok
}

// IsInvalid reports whether v could not be read.
func IsInvalid(v any) bool {
	_, ok := v.(Invalid)
	return ok
}
