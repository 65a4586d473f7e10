package spec

import (
	"go/token"
	"slices"
	"strings"

	"disclosegen/spec/internal/cueload")

// GoConst returns the name of the tier's constant.
func (t *Tier) GoConst() string { return "Tier" + t.GoName }

// GoConst returns the name of the stage's constant.
func (s *Stage) GoConst() string { return "Stage" + s.GoName }

// GoView returns the name of the stage's view type.
func (s *Stage) GoView() string { return s.GoName + "View" }

// GoLine returns the name of the view method that gives the stage's line.
func (s *Stage) GoLine() string { return s.GoName + "Line" }

// GoConst returns the name of the factor's constant.
func (f *Factor) GoConst() string { return "Factor" + f.GoName }

// GoSend returns the name of the Backend method that sends the factor's code.
func (f *Factor) GoSend() string { return "Send" + f.GoName }

// GoCheck returns the name of the Backend method that checks the factor.
func (f *Factor) GoCheck() string { return "Check" + f.GoName }

// GoMethod returns the name of the view method that gives the response.
func (r *Response) GoMethod() string { return r.GoName + "Response" }

// GoLookup returns the name of the Backend method that lists the records.
func (r *Record) GoLookup() string { return r.GoName + "Records" }

// GoInput returns the name of the action's input type.
func (a *Action) GoInput() string { return a.GoName + "Input" }

// GoOutput returns the name of the type that holds the action's returns.
func (a *Action) GoOutput() string { return a.GoName + "Output" }

// GoUseOnFile returns the name of the flag that asks for "the one on file".
func (in *Input) GoUseOnFile() string { return "Use" + in.GoName + "OnFile" }

// GoConst returns the name of the decline's constant, which actions share.
func (d *Decline) GoConst() string { return "Decline" + d.GoName }

// The names that every generated package has. A test holds them to the runtime.
const (
	goPackageNames = `Answer AnswerJointHolder AnswerNo AnswerUnclear AnswerYes AlwaysView Approval Backend Call
		Cents CustomerID Date DateOf Decimal Decline ErrMissing ErrNotFound ErrOtherKey ErrRefused ErrWithheld Factor Facts
		Fingerprint Goal MustDate MustDecimal New NewMemoryStore NewPostgresStore NewSQLiteStore NewSecret OnFile
		Options Outcome ParseDate ParseDecimal ParseTier Permit Profile Prompt PromptConfirmation PromptFactor
		PromptIdentifier Request Result ResultCoolingOff ResultDeclined ResultDuplicate ResultLockedOut ResultOK
		ResultPending ResultRefused ResultStepUpRequired ResultWrong Secret Service Stage StageAlways Status Store
		Tier Value`
	goCallMethods    = `Always Answer Do Field Greet ID Identify Memory ReadBack Status StepUp Verify VerifyOnce `
	goBackendMethods = `ByIdentifier ByNumber Facts Profile`
	// A struct field with one of these names would switch redaction off.
	goRedactionMethods = `Format LogValue MarshalJSON `
	// go vet insists on the standard signatures for these.
	goStandardMethods = `GobDecode GobEncode MarshalXML ReadByte ReadRune UnmarshalJSON UnmarshalXML
		UnreadByte UnreadRune WriteByte `
)

func goNameClashes(s *Spec) Findings {
	c := &goClashes{reported: map[*Node]bool{}}
	c.checkPackageName(s)
	pkg := c.scope(goPackageNames)
	call := c.scope(goCallMethods + goRedactionMethods + goStandardMethods)
	views := c.scope(goRedactionMethods + goStandardMethods + "AlwaysView")
	backend := c.scope(goBackendMethods)
	for _, t := range s.Tiers {
		pkg.claim(t.GoConst(), "tier", &t.Node)
	}
	for _, stage := range s.Stages {
		pkg.claim(stage.GoConst(), "stage", &stage.Node)
		pkg.claim(stage.GoView(), "stage", &stage.Node)
		call.claim(stage.GoName, "stage", &stage.Node)
		views.claim(stage.GoView(), "stage", &stage.Node)
		views.claim(stage.GoLine(), "stage", &stage.Node)
	}
	for _, f := range s.Factors {
		pkg.claim(f.GoConst(), "factor", &f.Node)
		backend.claim(f.GoCheck(), "factor", &f.Node)
		if f.Sent {
			backend.claim(f.GoSend(), "factor", &f.Node)
		}
	}
	for _, f := range s.Fields {
		views.claim(f.GoName, "field", &f.Node)
	}
	for _, r := range s.Responses {
		views.claim(r.GoMethod(), "response", &r.Node)
	}
	for _, r := range s.Records {
		pkg.claim(r.GoName, "record", &r.Node)
		backend.claim(r.GoLookup(), "record", &r.Node)
		parts := c.scope(goRedactionMethods)
		for _, part := range r.Parts {
			parts.claim(part.GoName, "part", &part.Node)
		}
	}
	for _, a := range s.Actions {
		call.claim(a.GoName, "action", &a.Node)
		backend.claim(a.GoName, "action", &a.Node)
		c.checkAction(a, pkg)
	}
	return c.findings
}

func (c *goClashes) checkAction(a *Action, pkg goScope) {
	pkg.claim(a.GoInput(), "action", &a.Node)
	if len(a.Returns) > 0 {
		pkg.claim(a.GoOutput(), "action", &a.Node)
	}
	for _, d := range a.Declines {
		if d.Name == string(LineRefused) {
			c.findings = append(c.findings, ruleNameClash.At(d.Pos,
				"a decline cannot be called %q, which any backend may already answer. Name the reason, or write the line under say.refused", d.Name))
		}
		pkg.claim(d.GoConst(), "decline", &d.Node)
	}
	inputs, returns := c.scope(""), c.scope("")
	for _, in := range a.Inputs {
		inputs.claim(in.GoName, "input", &in.Node)
		if in.OnFile != nil {
			inputs.claim(in.GoUseOnFile(), "input", &in.Node)
		}
	}
	for _, r := range a.Returns {
		returns.claim(r.GoName, "return", &r.Node)
	}
}

func (c *goClashes) checkPackageName(s *Spec) {
	special := []string{"main", "init", "documentation", "internal", "vendor", "testdata"}
	reason := ""
	switch {
	case token.IsKeyword(s.Name), slices.Contains(special, s.Name), strings.HasSuffix(s.Name, "_test"):
		reason = "Go gives that name a meaning of its own"
	case s.Name == "rasa", s.Name == "review":
		reason = "the output already has a folder of that name"
	default:
		return
	}
	c.findings = append(c.findings, ruleNameClash.At(s.Pos,
		"%q cannot be the spec's name, which becomes the Go package's: %s. Choose another, such as %q", s.Name, reason, "disclosure"))
}

type goClashes struct {
	findings Findings
	reported map[*Node]bool
}

// goScope is a set of Go names that must differ, with their owners.
type goScope struct {
	*goClashes
	owners map[string]goOwner
}

type goOwner struct{ kind, name string } // zero for the generator itself

func (c *goClashes) scope(reserved string) goScope {
	scope := goScope{c, map[string]goOwner{}}
	for name := range strings.FieldsSeq(reserved) {
		scope.owners[name] = goOwner{}
	}
	return scope
}

func (s goScope) claim(goName, kind string, n *Node) {
	claimant := goOwner{kind, n.Name}
	owner, taken := s.owners[goName]
	switch {
	case !taken:
		s.owners[goName] = claimant
		return
	case owner == claimant, s.reported[n], !cueload.IsName(n.Name), kind == "stage" && n.Name == always:
		return // shared on purpose, or another rule's finding
	case owner == goOwner{}:
		s.findings = append(s.findings, ruleNameClash.At(n.Pos,
			"%s %q would be %s in Go, a name that the generated code needs for itself. Give it a longer name, such as %q",
			kind, n.Name, goName, n.Name+"_"+kind))
	default:
		s.findings = append(s.findings, ruleNameClash.At(n.Pos,
			"%s %q and %s %q would both be %s in Go, so the generated code would not compile. Rename one of them",
			kind, n.Name, owner.kind, owner.name, goName))
	}
	s.reported[n] = true
}
