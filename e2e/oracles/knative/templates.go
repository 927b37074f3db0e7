package main

import (
	"strings"

	. "tidegate/e2e/oracles/oracle"
)

// grammar writes templates in the subset that the policy supports.
type grammar struct{ values []string }

var (
	tagGrammar    = grammar{[]string{".Name", ".Tag"}}
	domainGrammar = grammar{[]string{".Name", ".Namespace", ".Domain", `index .Labels "zone"`, `index .Annotations "sub"`,
		`index .Labels "serving.knative.dev/service"`, `index .Labels "networking.knative.dev/visibility"`}}
)

func domainTemplate() string {
	g := domainGrammar
	return Mostly("", " ") + Pick(action(".Name"), action(".Name"), g.body(2)) + Pick(".", "-") + g.body(2) + "." +
		Mostly(action(".Domain"), "other.org", "cluster.local") + Mostly("", ".", "\n", "..")
}

func tagTemplate() string {
	return Pick(action(".Tag"), tagGrammar.body(2)) + Mostly("-", ".", "_", "") + Pick(action(".Name"), tagGrammar.body(1))
}

func (g grammar) body(depth int) string {
	switch {
	case depth > 0 && Chance(35):
		text := action("if "+g.condition()) + g.body(depth-1)
		if Chance(30) {
			text += action("else if "+g.condition()) + g.body(depth-1)
		}
		if Chance(80) {
			text += action("else") + g.body(depth-1)
		}
		return text + action("end")
	case Chance(30):
		return Mostly("x", "X", "-", "a.b")
	}
	return action(g.value())
}

func (g grammar) condition() string {
	if Chance(40) {
		return g.value()
	}
	return Pick("eq ", "ne ") + g.operand() + Pick(" ", "  ", "\n") + g.operand()
}

func (g grammar) operand() string {
	value := g.value()
	if strings.HasPrefix(value, "index") {
		return "(" + value + ")"
	}
	return value
}

func (g grammar) value() string {
	value := Pick(g.values...)
	if Chance(25) {
		value = Pick(`"eu"`, `"shop"`, `"beta"`, `""`)
	}
	return Mostly(value, "("+value+")", "( ("+value+") )")
}

func action(inner string) string {
	return Mostly("{{", "{{ ", "{{- ", " \n{{-\t", "{{\n") + inner + Mostly("}}", " }}", " -}}", "\n-}} \t")
}
