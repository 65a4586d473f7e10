package guard

import "context"

// The generated, typed code reaches the guard through these functions.

// readAs reads a field whose Go type is T.
func readAs[T any](ctx context.Context, c *Call, id field) (T, error) {
	value, err := c.read(ctx, id)
	return as[T](value.Value), err
}

// as returns a value as a T, or the zero T if it has none.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

// asPointer returns an optional int or bool.
func asPointer[T any](value any) *T {
	if typed, ok := value.(T); ok {
		return &typed
	}
	return nil
}

// partAt returns one part of a record input, or "" if the caller stated none.
func partAt(value any, i int) string {
	if said, ok := value.(parts); ok {
		return said[i]
	}
	return ""
}

func wantsOnFile(value any) bool {
	_, ok := value.(theOneOnFile)
	return ok
}

// untyped turns a backend's records into rows of parts.
func untyped[T interface{ parts() parts }](held []OnFile[T], err error) ([]OnFile[parts], error) {
	rows := make([]OnFile[parts], len(held))
	for i, one := range held {
		rows[i] = OnFile[parts]{Record: one.Record.parts(), Since: one.Since}
	}
	return rows, err
}

// returned returns an action's i-th return as a T, or the zero T if it did not run.
func returned[T any](returns []any, i int) T {
	if i >= len(returns) {
		return as[T](nil)
	}
	return as[T](returns[i])
}
