// Package typed is the part of every generated package that is the same for any spec:
// the types that users see, as a thin layer over the runtime. Its files are copied with
// only the package clause and the import paths changed. Those that gen/golang lists
// as optional are copied only for a spec that uses their keys.
//
// Private names start with "guard", so that a user's own files can take any other.
package typed

import guardpolicy "disclosegen/guard/policy"

// guardPolicy is generated, so this file alone is not copied.
var guardPolicy guardpolicy.Policy
