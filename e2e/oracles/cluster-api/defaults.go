package main

import (
	"reflect"

	. "tidegate/e2e/oracles/oracle"
)

// expectDefaults expects the changes that defaulting made, and not those of decoding and encoding.
func expectDefaults(c *Case) bool {
	answer := ask(c.Settings, c.Object, nil)
	c.Expect = Expect{Allowed: new(true), Patch: Object{}}
	applyDefaults(answer, c.Object, c.Expect.Patch)
	return answer.Failure == ""
}

// applyDefaults writes the defaults of the object that was sent into the target.
func applyDefaults(answer Answer, sent, target Object) {
	spec, _ := answer.Defaulted["spec"].(Object)
	walk(spec, "spec", func(path string, value any) {
		if _, isBlock := value.(Object); !isBlock && !reflect.DeepEqual(value, get(answer.Decoded, path)) {
			set(target, pathIn(sent, path), value)
		}
	})
}

func defaultedSpec(settings, object Object) any {
	defaulted := As[Object](object)
	applyDefaults(ask(settings, object, nil), object, defaulted)
	return defaulted["spec"]
}
