package templates

import _ "embed" // for AuditPage

// AuditPage is the html/template of the page that audit writes.
//
//go:embed audit/page.html
var AuditPage string
