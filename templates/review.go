package templates

import _ "embed" // for ReviewStyle

// ReviewStyle is the style sheet inside review.html.
//
//go:embed review/page.css
var ReviewStyle string
