package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"slices"
	"strings"

	"disclosegen/guard/policy"
	"disclosegen/spec"
	"disclosegen/templates"
)

// The names that the emitters write for every spec. A test holds them to the output.
const (
	packageNames   = `AlwaysView Backend Facts Fingerprint New Profile StageAlways `
	callMethods    = `Always `
	backendMethods = `ByIdentifier ByNumber Facts Profile`
	// A struct field with one of these names would switch redaction off.
	redactionMethods = `Format LogValue MarshalJSON `
	// go vet insists on the standard signatures for these.
	standardMethods = `GobDecode GobEncode MarshalXML ReadByte ReadRune UnmarshalJSON UnmarshalXML
		UnreadByte UnreadRune WriteByte `
)

// typedNames returns what the typed layer declares for a spec: at the top level under "",
// and its methods under the name of their type.
func typedNames(p *policy.Policy) map[string]string {
	names := map[string]string{}
	paths, _ := fs.Glob(templates.Typed, "typed/*.go")
	for _, path := range paths {
		if !isCopied(p, path) {
			continue
		}
		// These files are embedded, and are compiled in this repository, so they can be read.
		source, _ := templates.Typed.ReadFile(path)
		file, _ := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.TypeSpec:
				names[""] += n.Name.Name + " "
			case *ast.ValueSpec:
				for _, name := range n.Names {
					names[""] += name.Name + " "
				}
			case *ast.FuncDecl:
				receiver := ""
				if n.Recv != nil {
					receiver = strings.TrimPrefix(types.ExprString(n.Recv.List[0].Type), "*")
				}
				names[receiver] += n.Name.Name + " "
			default:
				return true
			}
			return false
		})
	}
	return names
}

// NameClashes reports the names in a spec that the Go package could not use.
func NameClashes(s *spec.Spec) spec.Findings {
	c := &clashes{Spec: s, reported: map[string]bool{}}
	c.checkPackageName()
	typed := typedNames(s.Policy)
	pkg := c.scope(packageNames + typed[""] + only(s.Handoff != nil, "HandoffTo ") +
		only(len(s.Identifier.Parts) > 0, "Identifier ") + only(s.Identifier.Compared(), "Candidate ") +
		only(slices.ContainsFunc(s.Fields, isFromCall), "CallContext "))
	call := c.scope(callMethods + typed["Call"] + redactionMethods + standardMethods + only(s.Protects(), "AskIdentifier "))
	views := c.scope(redactionMethods + standardMethods + "AlwaysView")
	backend := c.scope(backendMethods + only(len(s.Roles) > 0, " Subjects") + only(s.Handoff != nil, " Handoff"))
	c.checkQuestions(s.Identifier.Parts, "", "identifier", "parts")
	candidate := c.scope("Customer")
	for _, q := range s.Identifier.ComparedParts() {
		candidate.claim(goName(q.Field), "fields", q.Field)
	}
	for _, r := range s.Roles {
		if r.Name != policy.Self { // another rule's finding
			pkg.claim(roleConst(r), "roles", r.Name)
		}
	}
	for _, tier := range s.Tiers {
		pkg.claim(tierConst(tier), "tiers", tier)
	}
	for _, stage := range s.Stages {
		if stage.Name == s.StageName(policy.Always) {
			continue // the generator's own, or else another rule's finding
		}
		pkg.claim(stageConst(stage), "stages", stage.Name)
		pkg.claim(viewType(stage), "stages", stage.Name)
		call.claim(goName(stage.Name), "stages", stage.Name)
		views.claim(viewType(stage), "stages", stage.Name)
		views.claim(lineMethod(stage), "stages", stage.Name)
	}
	for _, f := range s.Factors {
		pkg.claim(factorConst(f), "factors", f.Name)
		if f.Compared() {
			continue // the backend has no part in it
		}
		backend.claim(checkMethod(f), "factors", f.Name)
		if hasQuestions(f) {
			pkg.claim(answersType(f), "factors", f.Name)
			pkg.claim(onFileType(f), "factors", f.Name)
			c.checkQuestions(f.Of, "Match", "factors", f.Name, "of")
		}
		if f.Sent {
			backend.claim(sendMethod(f), "factors", f.Name)
		}
	}
	for _, f := range s.Fields {
		views.claim(goName(f.Name), "fields", f.Name)
	}
	for _, r := range s.Responses {
		views.claim(respondMethod(r), "responses", r.Name)
	}
	for _, r := range s.Records {
		pkg.claim(goName(r.Name), "records", r.Name)
		backend.claim(recordsMethod(r), "records", r.Name)
		parts := c.scope(redactionMethods)
		for _, part := range r.Parts {
			parts.claim(goName(part), "records", r.Name, "parts", part)
		}
	}
	for _, a := range s.Actions {
		call.claim(goName(a.Name), "actions", a.Name)
		backend.claim(goName(a.Name), "actions", a.Name)
		if a.Quoted {
			backend.claim(quoteMethod(a), "actions", a.Name, "quote")
		}
		c.checkAction(a, pkg)
	}
	return c.findings
}

type clashes struct {
	*spec.Spec
	findings spec.Findings
	reported map[string]bool // by path
}

func (c *clashes) report(path []string, format string, args ...any) {
	c.findings = append(c.findings, spec.RuleNameClash.At(c.At(path...), format, args...))
}

func (c *clashes) checkQuestions(questions []*policy.Question, methods string, path ...string) {
	members := c.scope(redactionMethods + methods)
	for _, q := range questions {
		members.claim(goName(q.Name), append(path, q.Name)...)
	}
}

func (c *clashes) checkAction(a *policy.Action, pkg nameScope) {
	pkg.claim(inputType(a), "actions", a.Name)
	if len(a.Returns) > 0 {
		pkg.claim(outputType(a), "actions", a.Name)
	}
	if len(a.Quote) > 0 {
		pkg.claim(quoteType(a), "actions", a.Name, "quote")
	}
	quote := c.scope("")
	for _, q := range a.Quote {
		quote.claim(goName(q.Name), "actions", a.Name, "quote", q.Name)
	}
	if returnsRecords(a) {
		pkg.claim(replyType(a), "actions", a.Name)
	}
	for _, d := range a.Declines {
		path := []string{"actions", a.Name, "declines", d.Name}
		if d.Name == string(policy.LineRefused) {
			c.report(path, "a decline cannot be called %q, which any backend may already answer. Name the reason, or write the line under say.refused", d.Name)
		}
		pkg.claim(declineConst(d), path...)
	}
	inputs, returns := c.scope(""), c.scope("")
	for _, in := range a.Inputs {
		inputs.claim(goName(in.Name), "actions", a.Name, "inputs", in.Name)
		if in.Provenance.OnFile != nil {
			inputs.claim(onFileFlag(in), "actions", a.Name, "inputs", in.Name)
		}
	}
	for _, r := range a.Returns {
		returns.claim(goName(r.Name), "actions", a.Name, "returns", r.Name)
	}
}

func (c *clashes) checkPackageName() {
	special := []string{"main", "init", "documentation", "internal", "vendor", "testdata"}
	reason := ""
	switch {
	case token.IsKeyword(c.Name), slices.Contains(special, c.Name), strings.HasSuffix(c.Name, "_test"):
		reason = "Go gives that name a meaning of its own"
	case c.Name == "rasa", c.Name == "review":
		reason = "the output already has a folder of that name"
	default:
		return
	}
	c.report([]string{"name"},
		"%q cannot be the spec's name, which becomes the Go package's: %s. Choose another, such as %q", c.Name, reason, "disclosure")
}

// nameScope is a set of Go names that must differ, with their owners.
type nameScope struct {
	*clashes
	owners map[string]nameOwner
}

type nameOwner struct{ kind, name string } // zero for the generator itself

func (c *clashes) scope(reserved string) nameScope {
	scope := nameScope{c, map[string]nameOwner{}}
	for name := range strings.FieldsSeq(reserved) {
		scope.owners[name] = nameOwner{}
	}
	return scope
}

// claim takes a Go name for the thing at a path, such as "fields", "balance".
func (s nameScope) claim(inGo string, path ...string) {
	kind, name := strings.TrimSuffix(path[len(path)-2], "s"), path[len(path)-1]
	if kind == "of" {
		kind = "question"
	}
	owner, taken := s.owners[inGo]
	switch {
	case !taken:
		s.owners[inGo] = nameOwner{kind, name}
		return
	case owner == nameOwner{kind, name}, s.reported[strings.Join(path, ".")], !spec.IsName(name):
		return // shared on purpose, or another rule's finding
	case owner == nameOwner{}:
		s.report(path, "%s %q would be %s in Go, a name that the generated code needs for itself. Give it a longer name, such as %q",
			kind, name, inGo, name+"_"+kind)
	default:
		s.report(path, "%s %q and %s %q would both be %s in Go, so the generated code would not compile. Rename one of them",
			kind, name, owner.kind, owner.name, inGo)
	}
	s.reported[strings.Join(path, ".")] = true
}
