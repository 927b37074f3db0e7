package main

import (
	"maps"
	"slices"
	"strings"

	. "tidegate/e2e/oracles/oracle"
)

func get(object Object, path string) any {
	var value any = object
	for name := range strings.SplitSeq(path, ".") {
		block, _ := value.(Object)
		value = block[name]
	}
	return value
}

func textAt(object Object, path string) string {
	text, _ := get(object, path).(string)
	return text
}

// parentOf makes the blocks that lead to the path.
func parentOf(object Object, path string) (Object, string) {
	name, rest, isNested := strings.Cut(path, ".")
	if !isNested {
		return object, name
	}
	if _, isBlock := object[name].(Object); !isBlock {
		object[name] = Object{}
	}
	return parentOf(object[name].(Object), rest)
}

func set(object Object, path string, value any) {
	parent, name := parentOf(object, path)
	parent[name] = value
}

func remove(object Object, path string) {
	parent, name := parentOf(object, path)
	delete(parent, name)
}

// walk visits blocks and leaves in a fixed order, so that a seed repeats. Lists are leaves.
func walk(block Object, at string, visit func(path string, value any)) {
	for _, name := range slices.Sorted(maps.Keys(block)) {
		visit(at+"."+name, block[name])
		if inner, isBlock := block[name].(Object); isBlock {
			walk(inner, at+"."+name, visit)
		}
	}
}

// withoutNulls gives a copy as the API server hands it to a webhook.
func withoutNulls(object Object) Object {
	pruned := maps.Clone(object)
	for name, value := range object {
		if block, isBlock := value.(Object); isBlock {
			pruned[name] = withoutNulls(block)
		} else if value == nil {
			delete(pruned, name)
		}
	}
	return pruned
}
