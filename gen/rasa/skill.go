package rasa

import (
	"strings"

	"disclosegen/gen"
)

// skill builds the files of a skill that is one ordered block. Most are a loop
// around one tool, which names the next step; steps.py is the other half.
type skill struct {
	id                         string
	head, steps                writer
	public, private, responses writer
	loop                       *loop
}

// branch leads to a step if its condition holds, or in any case if it has none.
type branch struct{ condition, step string }

func newSkill(id, name, description string, frontMatter ...string) *skill {
	k := &skill{id: id}
	k.head.line("name: " + quote(name))
	k.head.line("description: " + quote(description))
	for _, line := range frontMatter {
		k.head.line(line)
	}
	return k
}

func (k *skill) ref(field string) string { return ref(k.id, field) }

func (k *skill) declare(field, attributes string) {
	k.private.line("    " + field + ": {" + attributes + "}")
}

// settable declares a field that the model fills.
func (w *writer) settable(field string, attributes []string, description string) {
	w.line("    " + scalar(field) + ":")
	for _, attribute := range attributes {
		w.line("      " + attribute)
	}
	w.line("      description: " + quote(description))
}

func (k *skill) respond(name string, variants ...variant) {
	k.responses.response("  ", name, variants)
}

// step adds a step. Its body is one or more lines of YAML.
func (k *skill) step(id, body string, next ...branch) {
	k.steps.line("  - id: " + id)
	for line := range strings.Lines(body) {
		k.steps.line("    " + strings.TrimSuffix(line, "\n"))
	}
	if len(next) == 1 {
		k.steps.line("    next: " + next[0].step)
		return
	}
	k.steps.line("    next:")
	for _, b := range next {
		if b.condition == "" {
			k.steps.line("      - else: " + b.step)
		} else {
			k.steps.line("      - if: " + b.condition)
			k.steps.line("        then: " + b.step)
		}
	}
}

func then(step string) branch { return branch{step: step} }

// loop describes the steps around a skill's tool.
type loop struct {
	tool, parameters string
	picks            []string // the steps that the tool may pick
	answers          []string // the fields to clear if it fails
	failure          string   // the response that is said then
	afterFailure     string   // and the step that follows it
}

// run adds the tool. One that raises does not stop its block, so anything but a
// pick is a failure.
func (k *skill) run(l loop) {
	k.head.line("import_tools: [" + l.tool + "]")
	k.head.line("tool_constraints:")
	k.head.line("  - " + l.tool + ":")
	k.head.line("      requires: " + k.picked("run"))
	k.declare("disclosure_next", "type: text")

	var next []branch
	for _, step := range l.picks {
		next = append(next, branch{k.picked(step), step})
	}
	k.steps.comment("  ", "The tool can run only after this step, so the model is never offered it.")
	k.step("open", "set_memory: {disclosure_next: run}", then("run"))
	k.step("run", "execute_tool: "+l.tool+"\n"+l.parameters, append(next, then("fail"))...)
	k.loop = &l
}

// end adds the last steps of a loop.
func (k *skill) end(l *loop) {
	reset := "disclosure_next: fail"
	for _, field := range l.answers {
		reset += ", " + field + ": null"
	}
	k.step("fail", "set_memory: {"+reset+"}", then("apologize"))
	k.step("apologize", "action: "+l.failure, then(l.afterFailure))
	k.stop()
}

func (k *skill) picked(step string) string { return k.ref("disclosure_next") + " == '" + step + "'" }

// stop adds the step that ends both the skill and the turn, before the model can add words.
// The skill below must not stop as well, which would swallow the caller's next turn.
func (k *skill) stop() { k.step("stop", "action: action_listen", then("END")) }

// ask adds the steps that say the gate's question and wait at one of awaits. A
// collect step could ask it, but leaves that to the model the second time.
func (k *skill) ask(awaits ...branch) {
	response := "utter_disclosure_" + k.id + "_question"
	k.declare("disclosure_line", "type: text, pii: true")
	k.respond(response, variant{text: "{" + k.ref("disclosure_line") + "}", askedBy: k.id})
	k.step("ask", "action: "+response, then("listen"))
	k.step("listen", "action: action_listen", awaits...)
	k.step("hear", "noop: true", awaits...)
}

// check adds the steps that run the caller check toward the skill's goal. A call
// step cannot branch on what the called skill wrote, so another follows it.
func (k *skill) check(passed string, failed ...branch) {
	k.declare("disclosure_goal", "type: json, pii: true")
	k.step("check", "call: "+checkSkill, then("checked"))
	k.step("checked", "noop: true", append([]branch{{ref(checkSkill, "disclosure_passed"), passed}}, failed...)...)
}

func (k *skill) files() []gen.File {
	if k.loop != nil {
		k.end(k.loop)
	}
	dir := "skills/" + k.id + "/"
	w := new(writer)
	w.line("---\n# " + gen.Notice)
	w.Write(k.head.Bytes())
	w.line("---\n\n:::ordered_block id=main\nsteps:")
	w.Write(k.steps.Bytes())
	w.line(":::")
	files := []gen.File{w.file(dir + "skill.md")}

	if k.private.Len() > 0 {
		w = newFile()
		w.line("schema:")
		w.section("  public:", &k.public)
		w.section("  private:", &k.private)
		files = append(files, w.file(dir+"memory.yml"))
	}
	if k.responses.Len() > 0 {
		w = newFile()
		w.section("responses:", &k.responses)
		files = append(files, w.file(dir+"responses.yml"))
	}
	return files
}

func (w *writer) section(key string, body *writer) {
	if body.Len() > 0 {
		w.line(key)
		w.Write(body.Bytes())
	}
}
