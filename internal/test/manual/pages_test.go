package manual

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"disclosegen/internal/test/testenv"
)

// An exception is a block that [TestEveryExample] does not follow.
type exception struct {
	page   string
	holds  string // text in the block; or a heading, for every block from there on; or empty, for the whole page
	reason string
}

var exceptions = []exception{
	{"README.md", "go test ./...", "it runs this test"},
	{"docs/architecture.md", "─►", "it is a diagram"},
	{"docs/architecture.md", "meaning yes:", "guard/hear's tests load it as a language"},
	{"docs/backend.md", "oapi-codegen", "internal/remote's tests run both generators, which must be installed"},
	{"docs/deploy.md", "", "internal/test/deploy's TestTheDeploymentPage follows it, with PostgreSQL and nginx"},
	{"docs/diff.md", "go test ./spec/diff", "it is a longer run of that package's own test"},
	{"docs/guide.md", "go install", "Install runs it"},
	{"docs/guide.md", "## 6. Add a Rasa agent", "internal/test/rasa's TestTheGuide follows the rest, with Rasa"},
	{"docs/install.md", "go install", "Install runs it"},
	{"docs/install.md", "goreleaser", "cmd/disclosegen's tests run it, with GoReleaser installed"},
	{"docs/livekit.md", "pip install", "it needs the network; .ci/tools.sh installs the same versions"},
	{"docs/livekit.md", "AgentSession(", "it needs your speech services; internal/test/livekit starts GuardedAgent in the same way"},
	{"docs/livekit.md", "RealAudio", "it runs a test that takes five minutes, as .ci/run does"},
	{"docs/play.md", "--model", "it needs a language model; internal/play's tests use a stand-in"},
	{"docs/spec.md", "cue export", "it needs the cue command; spec's TestSchemaAndLoaderAgree checks specs against the schema with CUE's library"},
	{"docs/speed.md", "go run -C bench", "the benchmarks take minutes, and need a quiet machine"},
	{"docs/verifying.md", `{"candidates"`, "it is part of a backend's reply, whose form internal/remote's tests check"},
}

// specPages build one spec between them, so TestManualSnippetsAreClean in the package spec checks their CUE.
var specPages = []string{"docs/spec.md", "docs/types.md", "docs/actions.md", "docs/exits.md", "docs/wording.md", "docs/unsupported.md"}

// blocksToFollow returns a page's blocks without its exceptions. It fails if an exception has gone from the page.
func blocksToFollow(t *testing.T, page string) []Block {
	text := Read(t, page)
	blocks := Blocks(text)
	for _, e := range exceptions {
		if e.page != page {
			continue
		}
		count := len(blocks)
		if strings.HasPrefix(e.holds, "## ") {
			before, _, _ := strings.Cut(text, e.holds)
			blocks = slices.DeleteFunc(blocks, func(b Block) bool { return b.Line > strings.Count(before, "\n") })
		} else {
			blocks = slices.DeleteFunc(blocks, func(b Block) bool { return strings.Contains(b.Text, e.holds) })
		}
		if len(blocks) == count {
			t.Errorf("%s no longer has %q, which is listed because %s", page, e.holds, e.reason)
		}
	}
	if slices.Contains(specPages, page) {
		blocks = slices.DeleteFunc(blocks, func(b Block) bool { return b.Language == "cue" })
	}
	return blocks
}

// prepareFor gives the reader what a page assumes. Unless it is listed here, that is the spec that init writes.
func (r *reader) prepareFor(page string) {
	root := testenv.Root(r.t)
	examples := fmt.Sprintf("cp -R %q . && cp examples/bank.cue disclosure.cue", root+"/examples")
	clone := fmt.Sprintf("ln -s %q ../disclosegen", root)
	switch strings.TrimPrefix(page, "docs/") {
	case "guide.md":
	case "README.md", "samples.md":
		r.Run(examples)
	case "examples/bank/README.md":
		r.Run(examples + " && cd examples/bank")
	case "review.md":
		r.Run(examples + " && cp examples/bank/sample.yml .")
	case "install.md":
		r.Run(clone + " && go mod init shop")
	case "go.md":
		r.Run(clone + " && disclosegen init")
	case "lint.md":
		r.Save("agent/agent.yml", "agent: {language: en}\n")
		r.Save("agent/memory.yml", "user_phone: {type: text, seed: true}\ncustomer_name: {type: text}\n")
		r.Save("agent/skills/default_session_start/skill.md",
			"---\nname: Start\ndescription: Greet.\n---\n\n:::ordered_block id=main\nsteps:\n  - id: load\n    execute_tool: load_profile\n:::\n")
	case "audit.md", "backend.md", "gate.md", "metrics.md", "play.md", "turn.md":
		r.followTheGuide()
	case "livekit.md":
		r.Run(fmt.Sprintf("PATH=%q:$PATH", filepath.Dir(testenv.LiveKitPython(r.t))))
		r.followTheGuide()
	case "verifying.md":
		r.serveTheQuestions()
	case "admin.md":
		r.followTheGuide()
		r.leavePendingRequest()
	default:
		r.Run("disclosegen init")
	}
}

// followTheGuide leaves the guide's files in the folder, and its backend and gate running.
func (r *reader) followTheGuide() {
	r.followAll(blocksToFollow(r.t, "docs/guide.md"))
}

// serveTheQuestions replaces the guide's gate with one for the first snippet of verifying.md.
// It leaves a spec to which each of that page's snippets can be added.
func (r *reader) serveTheQuestions() {
	const spec = `name: "insurer"
service: "Sample Insurance"
language: "en-GB"
tiers: ["none", "known"]
stages: [{name: "verified", on: "verification", tier: "known"}]
factors: pin: {grants: "known", digits: 4, ask: "What is your PIN?"}
fields: full_name: {type: "name", speak: "never"}
`
	r.followTheGuide()
	r.Save("disclosure.cue", "package insurer\n"+spec)
	r.Save("questions.cue", spec+Blocks(Read(r.t, "docs/verifying.md"))[0].Text)
	r.Save("sample.yml", `customers:
  c-17: {identifier: 100200, fields: {full_name: Philippa Knight, postcode: NF5 2ZM, born: 1984-06-15}}`)
	r.Run(r.localize(`kill $(jobs -p); wait
		disclosegen serve questions.cue --addr 127.0.0.1:8080 --sample sample.yml &
		curl --silent --retry 9 --retry-connrefused $DISCLOSURE_GATE_URL/health`))
}
