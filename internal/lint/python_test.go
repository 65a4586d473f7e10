package lint_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"disclosegen/spec"
)

// TestPythonIdioms runs each body as the session start's tool. It expects the
// first word of each finding's message, ? for an unknown write, or * for a value with no name.
func TestPythonIdioms(t *testing.T) {
	idioms := map[string]struct{ globals, body, want string }{
		"memory alias":      {"", "mem = context.memory\nmem.set('a', customer.x)", "a"},
		"method alias":      {"", "put = context.memory.set\nput('a', customer.x)", "a"},
		"getattr":           {"", "getattr(context, 'memory').set('a', customer.x)", "a"},
		"guarded context":   {"", "mem = context.memory if context is not None else None\nif mem:\n  mem.set('a', 1)", "a"},
		"f-string":          {"P = 'project'", "context.memory.set(f'{P}.a', 1)\ncontext.memory.set(P + '.b', 1)", "a b"},
		"formats":           {"", "context.memory.set('project.%s' % 'a', 1)\ncontext.memory.set('{}.{k}'.format('project', k='b'), 1)\ncontext.memory.set('.'.join(['project', 'C'.lower()]), 1)", "a b c"},
		"tuple of keys":     {"KEYS = ('a', 'b')", "for k in KEYS:\n  context.memory.set(k, customer[k])", "a b"},
		"pairs stay paired": {"", "for k, v in [('time_of_day', 'noon'), ('a', customer.x)]:\n  key = f'project.{k}'\n  context.memory.set(key, v)", "a"},
		"map of keys":       {"M = {'a': 'x', 'b': 'y'}", "for k, source in M.items():\n  context.memory.set(k, getattr(customer, source))", "a b"},
		"filtered keys":     {"", "for k in 'a b c'.split():\n  if k in {'b', 'c'}:\n    continue\n  context.memory.set(k, 1)", "a"},
		"zip":               {"", "for k, v in zip(('a', 'b'), customer):\n  context.memory.set(k, v)", "a b"},
		"enumerate":         {"", "for i, k in enumerate(['a', 'b']):\n  context.memory.set(k, customer[i])", "a b"},
		"comprehension":     {"", "[context.memory.set(k, v) for k, v in {k: customer[k] for k in ('a', 'b')}.items()]", "a b"},
		"built-up dict":     {"", "d = dict(a=1)\nif customer:\n  d['b'] = 2\nd.update({'c': 3})\nfor k in sorted(d):\n  context.memory.set(k, d[k])", "a b c"},
		"keywords":          {"def keep(c, **fields):\n  for k, v in fields.items():\n    c.memory.set(k, v)", "keep(context, a=1, **{'b': 2})", "a b"},
		"star arguments":    {"", "pair = ('a', 1)\ncontext.memory.set(*pair)", "a"},
		"default argument":  {"def keep(c, *, key='a'):\n  c.memory.set(key, 1)", "keep(c=context)", "a"},
		"deep helpers":      {"def h(m, k): m.set(k, 1)\ndef g(x, k): h(x.memory, k)\nasync def f(y): g(y, 'a')", "await f(context)", "a"},
		"recursion":         {"def keep(c, keys):\n  if not keys:\n    return\n  first, *rest = keys\n  c.memory.set(first, 1)\n  keep(c, rest)", "keep(context, ['a', 'b', 'c'])", "a b c"},
		"recursion, sliced": {"def keep(c, keys):\n  if keys:\n    c.memory.set(keys[0], 1)\n    keep(c, keys[1:])", "keep(context, ('a', 'b'))", "a b"},
		"retry":             {"def f(c, n): g(c, n)\ndef g(c, n):\n  if crm.busy(): f(c, n + 1); f(c, n + 2)\n  c.memory.set('a', 1)", "f(context, 0)", "a"},
		"closure":           {"", "def keep(k):\n  context.memory.set(k, 1)\nkeep('a')\n(lambda k: keep(k))('b')", "a b"},
		"partial":           {"from functools import partial", "partial(context.memory.set, 'a')(1)", "a"},
		"thread":            {"import asyncio\ndef keep(c, k): c.memory.set(k, 1)", "await asyncio.to_thread(keep, context, 'a')", "a"},
		"dispatch table":    {"def x(c): c.memory.set('a', 1)\ndef y(c): c.memory.set('b', 1)\nT = {'x': x, 'y': y}", "T[customer.kind](context)", "a b"},
		"generator":         {"def rows(c):\n  yield 'a', c.x\n  yield 'time_of_day', 'noon'", "for k, v in rows(customer):\n  context.memory.set(k, v)", "a"},
		"global context":    {"C = None\ndef use(c):\n  global C\n  C = c\ndef keep(): C.memory.set('a', 1)", "use(context)\nkeep()", "a"},
		"either key":        {"", "k = 'a'\nif customer:\n  k = 'b'\ncontext.memory.set(k, 1)", "a b"},
		"reassigned key":    {"", "k = 'a'\nk = 'b'\ncontext.memory.set(k, 1)", "b"},
		"kept by a break":   {"", "for card in customer.cards:\n  x = card.number\n  if card.active:\n    break\n  x = None\ncontext.memory.set('a', x)", "a"},
		"kept by a raise":   {"", "x = None\ntry:\n  if customer:\n    x = customer.x\n    crm.check()\n    x = None\nexcept Exception:\n  pass\ncontext.memory.set('a', x)", "a"},
		"carried by a loop": {"", "seen = False\nfor _ in customer.cards:\n  if seen:\n    context.memory.set('a', 1)\n  seen = True", "a"},
		"try":               {"", "try:\n  return crm.check()\nexcept Exception:\n  context.memory.set('a', 1)\nfinally:\n  context.memory.set('b', 1)", "* a b"},
		"match and walrus":  {"", "match customer:\n  case {'x': x} if (k := 'a'):\n    context.memory.set(k, x)", "a"},
		"engine event":      {"from rasa.shared.core.events import SlotSet", "context._handle.apply_events([SlotSet('project.a', 1)])", "a"},
		"engine memory":     {"", "context._handle.memory.set('skill', 'flow', 'a', 1)", "a"},
		"another set":       {"", "crm.cache.set('a', 1)\ncustomer.memory.set('b', 1)\nset('c')", ""},
		"appended keys":     {"", "keys = []\nkeys.append('a')\nkeys.extend(['b'])\nfor k in keys + ['c']:\n  context.memory.set(k, 1)", "a b c"},
		"merged dicts":      {"", "for k, v in ({'a': 1} | {'x_b'.removeprefix('x_'): 2}).copy().items():\n  context.memory.set(k, v)", "a b"},
		"map":               {"", "list(map(lambda k: context.memory.set(k, 1), filter(None, ['a', 'b'])))", "a b"},
		"star import":       {"from lib.keys import *", "context.memory.set(KEY, 1)", "a"},
		"module attribute":  {"import lib.keys", "lib.keys.current = context\nlib.keys.current.memory.set(lib.keys.KEY, 1)", "a"},
		"typed dict":        {"class P(crm.TypedDict):\n  a: str\n  time_of_day: str", "for k, v in P(a=customer.x, time_of_day='noon').items():\n  context.memory.set(k, v)", "a"},
		"pydantic":          {"class P(crm.BaseModel):\n  a: str\n  b: int = 0", "for k, v in P(**customer).model_dump().items():\n  context.memory.set(k, v)", "a b"},
		"namespace":         {"from types import SimpleNamespace", "s = SimpleNamespace(c=context)\nsetattr(s, 'k', 'a')\ns.c.memory.set(vars(s)['k'], 1)", "a"},
		"with":              {"import contextlib\n@contextlib.contextmanager\ndef opened(c):\n  yield c.memory", "with opened(context) as m:\n  m.set('a', 1)", "a"},
		"gather":            {"import asyncio\nasync def f(c, k): c.memory.set(k, 1)", "await asyncio.gather(*(f(context, k) for k in ('a', 'b')))", "a b"},
		"unused helper":     {"def keep(c): c.memory.set('a', 1)", "pass", ""},

		"looked-up keys":       {"", "for k, v in customer.items():\n  context.memory.set(k, v)", "?"},
		"partly known key":     {"", "context.memory.set('a' if customer else f'x_{customer.kind}', 1)", "? a"},
		"flattening":           {"def flat(c, d, p=''):\n  for k, v in d.items():\n    flat(c, v, p + k)\n    c.memory.set(p + k, v)", "flat(context, customer)", "?"},
		"context to a library": {"", "crm.populate(context)", "?"},
		"memory to a client":   {"", "customer.copy_to(target=context.memory)", "?"},

		"exec":      {"", "exec(customer.script)", "?"},
		"importlib": {"import importlib", "importlib.import_module('lib.keys').fill(context)", "?"},

		"a zero with a point":    {"", "owed = 0.0\nif not owed:\n  context.memory.set('a', 1)\ncontext.memory.set('b', owed)", "a"},
		"other false constants":  {"", "a = b = None\nif not -0:\n  a = customer.x\nif not b'':\n  b = customer.x\ncontext.memory.set('a', a)\ncontext.memory.set('b', b)", "a b"},
		"a value within a try":   {"", "a = None\ntry:\n  a = customer.x\n  customer.check()\n  a = None\nexcept OSError:\n  context.memory.set('a', a)", "a"},
		"a deleted item":         {"", "l = [None, customer.x]\ndel l[0]\ncontext.memory.set('a', l[0])", "a"},
		"progress":               {"", "context.memory.set('opener_done', True)\ncontext.memory.set('introPlayed', 'yes')\ncontext.memory.set('retry_count', 1)", ""},
		"looked-up progress":     {"", "context.memory.set('opener_done', customer.x)", "opener_done"},
		"a customer's flag":      {"", "if customer.loans:\n  context.memory.set('has_loan', True)\n  context.memory.set('kyc_done', True)", "has_loan kyc_done"},
		"the caller's words":     {"", "context.memory.set('a', context.events[-1].text.strip())", ""},
		"their words, searched":  {"", "for e in reversed(context.events):\n  if e.type_name == 'user':\n    context.memory.set('a', e.text)", ""},
		"their words, filtered":  {"", "context.memory.set('a', next((e.text for e in context.events if e.type_name == 'user'), ''))", ""},
		"their words, read back": {"", "context.memory.set('heard', context.events[-1].text)\nawait context.send(context.memory.get('heard'))", ""},
		"a table by their words": {"T = [{'k': 'x', 'v': 'Jordan'}]", "context.memory.set('a', [c['v'] for c in T if c['k'] == context.events[-1].text])", "a"},
		"the channel's guess":    {"", "context.memory.set('customer_name', context.events[0].metadata['name'])", "customer_name"},
		"the calling number":     {"", "context.memory.set('customer_phone', context.memory.get('user_phone'))", ""},
		"a test of the number":   {"", "context.memory.set('a', context.memory.get('user_phone') == '+15550100')", "a"},
		"a fixed number":         {"", "context.memory.set('phone', '+15550100')", "phone"},

		"a name as the time":     {"", "context.memory.set('time_of_day', f'morning, {customer.name}')", "time_of_day"},
		"years as a customer":    {"from datetime import date", "context.memory.set('a', date.today().year - customer.since)", "a"},
		"whether it is known":    {"", "context.memory.set('a', customer is not None)", "a"},
		"a customer's language":  {"", "context.memory.set('language', customer.language)\ncontext.memory.set('time_of_day', customer.time_of_day)", "language"},
		"a sample customer":      {"DEMO_USER = {'joined_in': 2019}", "await context.send(f\"Since {DEMO_USER['joined_in']}\")", "joined_in"},
		"an import fallback":     {"try:\n  from rasa_sdk import tool\nexcept ImportError:\n  def tool(**_): return lambda f: f", "context.memory.set('a', 1)", "a"},
		"the clock":              {"import time", "context.memory.set('a', int(time.time()))", ""},
		"a table by the clock":   {"from datetime import datetime\nT = {0: 'Mon', 1: 'Tue'}", "context.memory.set('a', T[datetime.now().weekday()])", ""},
		"a table by number":      {"T = {'+1': 'Jordan'}", "await context.send(T.get(context.memory.get('user_phone'), ''))", "*"},
		"a filtered table":       {"T = [{'p': '+1', 'x': 'Jordan'}]", "p = context.memory.get('user_phone')\nreturn ToolResult(llm_response=next(c for c in T if c['p'] == p)['x'])", "x"},
		"a searched table":       {"T = [{'p': '+1', 'x': 'Jordan'}]\ndef find(p):\n  for c in T:\n    if c['p'] == p:\n      return c", "await context.send(find(context.memory.get('user_phone'))['x'])", "x"},
		"a library in a thread":  {"import asyncio", "row = await asyncio.to_thread(crm.find, 1)\nawait context.send(row['x'])\nawait context.send((await asyncio.get_running_loop().run_in_executor(None, crm.find, 1)).y)", "x y"},
		"an ORM":                 {"class C(crm.Model):\n  pass", "await context.send(C.objects.first().x)", "x"},
		"an imported value":      {"from crm import current", "await context.send(current['x'])", "x"},
		"appended words":         {"", "words = ['Hello']\nwords.append(customer.x)\nawait context.send(' '.join(words))", "x"},
		"read back":              {"", "context.memory.set('c', customer.x)\nawait context.send(context.memory.get('c'))", "c c"},
		"a file":                 {"import json", "return ToolResult(llm_response={'x': json.load(open('c.json'))})", "x"},
		"a spread record":        {"", "return ToolResult(llm_response={'ok': True, **customer})", "*"},
		"a nested result":        {"", "return ToolResult(llm_response={'rows': [{'x': customer.y}], 'ok': bool(customer)})", "x"},
		"a derived flag":         {"", "return ToolResult(llm_response={'overdrawn': customer.balance < 0})", "overdrawn"},
		"a dropped result":       {"def f(c): return ToolResult(llm_response=c)", "f(customer)\nreturn ToolResult(llm_response='done')", ""},
		"an unused argument":     {"", "await context.send('Hello from {bank}'.format(bank='us', name=customer.name))", ""},
		"doubled braces":         {"", "await context.send('{{{x}}} {{y}}'.format(x=customer.x, y=customer.y))", "x"},
		"spread words":           {"", "await context.send(*customer.lines)\nreturn ToolResult(**customer.reply)", "lines llm_response"},
		"a negated sample":       {"CUSTOMER = {'balance': 12}", "await context.send(str(-CUSTOMER['balance']))", "balance"},
		"a result passed on":     {"def f(c): return ToolResult(llm_response={'x': c.x})", "return ToolResult(llm_response=f(customer).llm_response)", "x"},
		"a library's list":       {"from collections import deque", "words = deque()\nwords.append(customer.x)\nawait context.send(' '.join(words))", "x"},
		"a looked-up key":        {"", "return ToolResult(llm_response={customer.x: 1})", "x"},
		"a library's mapping":    {"from collections import ChainMap", "d = ChainMap()\nd['x'] = customer.x\nreturn ToolResult(llm_response=d)", "x"},
		"added through an alias": {"", "words = ['Hello']\nmore = words\nmore += [customer.x]\nawait context.send(' '.join(words))", "x"},
		"an exception's text":    {"def f(c): raise ValueError(f'no {c.x}')", "try:\n  f(customer)\nexcept ValueError as e:\n  await context.send(str(e))", "x"},
		"another try's error":    {"", "try:\n  raise ValueError(customer.x)\nexcept ValueError:\n  pass\ntry:\n  int('a')\nexcept ValueError as e:\n  await context.send(str(e))", ""},
		"a setter":               {"class P:\n  @property\n  def who(self): return self.kept\n  @who.setter\n  def who(self, v): self.kept = v", "p = P()\np.who = customer.x\nawait context.send(p.kept)", "x"},
		"grouped rows":           {"from collections import defaultdict", "d = defaultdict(list)\nd['x'].append(customer.x)\nreturn ToolResult(llm_response=d)", "x"},
		"buttons":                {"from rasa.mantle.tools.buttons import Button", "context.set_buttons([Button(title=c.label) for c in customer.cards])", "label"},
	}

	// One project holds them all, since starting Python is what takes time.
	project, steps := starting("", "pass"), ""
	project["lib/keys.py"] = "KEY = 'a'\ncurrent = None\n"
	paths := map[string]string{}
	for i, name := range slices.Sorted(maps.Keys(idioms)) {
		tool := fmt.Sprintf("load_%d", i)
		paths[name] = "skills/default_session_start/tools/" + tool + ".py"
		project[paths[name]] = toolSource(tool, idioms[name].globals, idioms[name].body)
		steps += fmt.Sprintf("{id: %s, execute_tool: %[1]s}, ", tool)
	}
	project[startPath] = strings.Replace(project[startPath], "steps: [", "steps: ["+steps, 1)
	dir := project.writeTo(t, t.TempDir())
	all := run(t, dir, nil).Findings

	for name, c := range idioms {
		t.Run(name, func(t *testing.T) {
			findings := slices.DeleteFunc(slices.Clone(all), func(f spec.Finding) bool { return f.File != filepath.Join(dir, paths[name]) })
			var got []string
			for _, f := range findings {
				word, _, _ := strings.Cut(f.Message, " ")
				if f.Rule == "unknown-write" {
					word = "?"
				} else if strings.HasPrefix(f.Message, "a looked-up value") {
					word = "*"
				}
				got = append(got, word)
			}
			slices.Sort(got)
			if strings.Join(got, " ") != c.want {
				t.Errorf("want %q, got:\n%s", c.want, printed(findings))
			}
		})
	}
}
