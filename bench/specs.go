package main

import (
	"fmt"
	"strings"
)

const specHead = `package large

name:    "large"
service: "Sample Bank"
tiers: ["none", "low", "medium", "high"]
stages: [
	{name: "matched", on: "lookup"},
	{name: "confirmed", on: "confirmation", tier: "low"},
	{name: "verified", on: "verification", tier: "medium"},
]
factors: {
	passphrase: {grants: "medium", ask: "What is your passphrase?"}
	code: {grants: "high", sent: true, ask: "What is the code?"}
}
records: {
	card: {}
	address: {parts: ["line1", "city", "postcode"], match: ["line1", "postcode"]}
}
`

// largeSpec returns a spec written out in full, whose actions are each like the
// bank's reissue.
func largeSpec(fields, actions int) string {
	var b strings.Builder
	b.WriteString(specHead + "fields: {\n\tfirst_name: {speak: \"matched\", memory: \"confirmed\"}\n")
	shapes := []string{
		`speak: "confirmed", memory: "confirmed"`,
		`speak: "verified", type: "decimal", why: "Money waits for a factor."`,
		`speak: "verified", memory: "verified", type: "int", about: "A count."`,
		`speak: "never", memory: "confirmed", masked: true`,
	}
	for i := 1; i < fields; i++ {
		fmt.Fprintf(&b, "\tfield_%d: {%s}\n", i, shapes[i%len(shapes)])
	}
	return b.String() + "}\n" + largeActions(actions)
}

func largeActions(actions int) string {
	var b strings.Builder
	b.WriteString("actions: {\n")
	for i := range actions {
		fmt.Fprintf(&b, `	action_%d: {
		about:        "Post item %[1]d."
		tier:         "medium"
		irreversible: true
		inputs: {
			card: {record: "card", provenance: on_file: tier: %q}
			address: {
				record: "address"
				provenance: {
					on_file: {tier: "medium", cooling_off: days: %d}
					stated: tier:  "high"
					unknown: tier: "high"
				}
			}
		}
	}
`, i, []string{"medium", "medium", "high"}[i%3], 7+i%30)
	}
	return b.String() + "}\n"
}

// writeAgent writes a hand-written Rasa project with a tool in each skill.
func (w workspace) writeAgent(dir string, skills int) string {
	w.write(dir+"/agent.yml", "agent:\n  id: sample\n")
	for i := range skills {
		skill := fmt.Sprintf("%s/skills/skill_%d/", dir, i)
		w.write(skill+"skill.md", fmt.Sprintf("---\nname: Skill %d\ndescription: Finds a branch.\n# disclosegen:ignore unguarded-skill branches are public\n---\nCall @tool.find_%[1]d and say what it found.\n", i))
		w.write(skill+"memory.yml", "schema:\n  private:\n    town: {type: text, description: The town.}\n")
		w.write(skill+"tools.py", fmt.Sprintf(`from rasa.mantle.tools.decorator import ToolContext, tool


@tool(description="Find a branch.")
async def find_%d(town: str, context: ToolContext) -> dict[str, str]:
    context.memory.set("town", town)
    return {"branch": f"{town} High Street"}
`, i))
	}
	return w.path(dir)
}
