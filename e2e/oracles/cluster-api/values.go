package main

import (
	"fmt"
	"reflect"
	"strings"

	. "tidegate/e2e/oracles/oracle"
)

// valueFor gives a value of the right JSON type. Empty ones are common, since "set" is a subtle word upstream.
func valueFor(path string, kind reflect.Type) any {
	for rest, more := path, true; more; _, rest, more = strings.Cut(rest, ".") {
		if values, ok := valuesByPath[rest]; ok {
			return Pick(values...)
		}
	}
	if values, ok := valuesByType[kind.Name()]; ok {
		return Pick(values...)
	}
	switch {
	case path == "spec.version":
		return spell(1, Pick(17, 18, 19, 19, 20, 21), Dice.IntN(2))
	case strings.HasSuffix(path, ".dns.imageTag"):
		return coreDNSTag()
	case strings.HasPrefix(path, "spec.machineTemplate.metadata."):
		return Object{Pick(labelKeys...).(string): Pick(labelValues...)}
	}

	switch kind.Kind() {
	case reflect.Pointer:
		return valueFor(path, kind.Elem())
	case reflect.String:
		return Pick("a", "a", "b", "")
	case reflect.Bool:
		return OneIn(2)
	case reflect.Map:
		entries := Object{}
		for range Dice.IntN(3) {
			entries[Pick("a", "b")] = valueFor(path, kind.Elem())
		}
		return entries
	case reflect.Slice:
		if kind.Elem().Kind() == reflect.Uint8 {
			return Pick("YQ==", "")
		}
		items := []any{}
		for range Pick(0, 1, 1, 2) {
			items = append(items, valueFor(path, kind.Elem()))
		}
		return items
	case reflect.Struct:
		block, members := Object{}, membersOf(kind)
		for _, member := range members {
			if Dice.IntN(len(members)+1) < 2 {
				block[member.Name] = valueFor(path+"."+member.Name, member.Type)
			}
		}
		return block
	default:
		return Dice.IntN(3)
	}
}

// coreDNSTag favours 1.9, where the table of v1.2 ends.
func coreDNSTag() string {
	return spell(1, Pick(Dice.IntN(16), Dice.IntN(16), 9), Pick(0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9))
}

const largestMinor = "18446744073709551615"

// spell writes a version plainly, or in a form on which the strict, tolerant and pattern parsers differ.
func spell(major, minor, patch int) string {
	form := Pick("vX.Y.Z", "vX.Y.Z", "X.Y.Z")
	if OneIn(3) {
		form = Pick(
			"vX.Y.Z-eks.1", "vX.Y.Z+a.01", "vX.Y.Z_a.1", "vX.Y.Z-rc.01", "vX.Y.Z-rc.0", "vX.Y.Z-", "vX.Y.Z-a..b",
			"vX.Y", "vX", "v0X.0Y.Z", "vX.Y.0Z", "vX.Y.-rc", "vX.Y-rc", "vX.Y-rc.1", "vX.Y.Z.4", "vX.Y.Zrc1",
			"vX.Y.Z_a_b", "VX.Y.Z", "vvX.Y.Z", " vX.Y.Z", "vX.Y.Z ", "vX.Y.Z\n", "v2.Y.Z", "v0.Y.Z", "vX..Z", "vX.Y.",
			"vX.Y.Z-18446744073709551616", "vX.Y.18446744073709551616", "vX."+largestMinor+".Z", "latest", "",
		)
	}
	return strings.NewReplacer("X", fmt.Sprint(major), "Y", fmt.Sprint(minor), "Z", fmt.Sprint(patch)).Replace(form)
}
