package main

import "strings"

// grammar writes templates in the subset that the policy supports.
type grammar struct{ values []string }

var (
	tagGrammar    = grammar{[]string{".Name", ".Tag"}}
	domainGrammar = grammar{[]string{".Name", ".Namespace", ".Domain", `index .Labels "zone"`, `index .Annotations "sub"`,
		`index .Labels "serving.knative.dev/service"`, `index .Labels "networking.knative.dev/visibility"`}}
)

func domainTemplate() string {
	g := domainGrammar
	return mostly("", " ") + pick(action(".Name"), action(".Name"), g.body(2)) + pick(".", "-") + g.body(2) + "." +
		mostly(action(".Domain"), "other.org", "cluster.local") + mostly("", ".", "\n", "..")
}

func tagTemplate() string {
	return pick(action(".Tag"), tagGrammar.body(2)) + mostly("-", ".", "_", "") + pick(action(".Name"), tagGrammar.body(1))
}

func (g grammar) body(depth int) string {
	switch {
	case depth > 0 && chance(35):
		text := action("if "+g.condition()) + g.body(depth-1)
		if chance(30) {
			text += action("else if "+g.condition()) + g.body(depth-1)
		}
		if chance(80) {
			text += action("else") + g.body(depth-1)
		}
		return text + action("end")
	case chance(30):
		return mostly("x", "X", "-", "a.b")
	}
	return action(g.value())
}

func (g grammar) condition() string {
	if chance(40) {
		return g.value()
	}
	return pick("eq ", "ne ") + g.operand() + pick(" ", "  ", "\n") + g.operand()
}

func (g grammar) operand() string {
	value := g.value()
	if strings.HasPrefix(value, "index") {
		return "(" + value + ")"
	}
	return value
}

func (g grammar) value() string {
	value := pick(g.values...)
	if chance(25) {
		value = pick(`"eu"`, `"shop"`, `"beta"`, `""`)
	}
	return mostly(value, "("+value+")", "( ("+value+") )")
}

func action(inner string) string {
	return mostly("{{", "{{ ", "{{- ", " \n{{-\t", "{{\n") + inner + mostly("}}", " }}", " -}}", "\n-}} \t")
}
