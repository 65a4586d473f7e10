package testenv

import "testing"

// OAPICodegen returns the path of oapi-codegen.
func OAPICodegen(t testing.TB) string {
	t.Helper()
	return program(t, "oapi-codegen")
}

// DatamodelPython returns a Python interpreter that has datamodel-code-generator, FastAPI and Uvicorn installed.
func DatamodelPython(t testing.TB) string {
	t.Helper()
	return setting(t, "DISCLOSEGEN_DATAMODEL_PYTHON", "datamodel-code-generator")
}

// Redocly returns the path of redocly.
func Redocly(t testing.TB) string {
	t.Helper()
	return program(t, "redocly")
}
