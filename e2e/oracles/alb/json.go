package main

import (
	"strings"

	. "tidegate/e2e/oracles/oracle"
)

// members writes an object from keys and values in turn, with the slips that Go's decoder may forgive.
// A value is a function, so that a repeated key gets another one.
func members(pairs ...any) string {
	var written []string
	for i := 0; i < len(pairs); i += 2 {
		key, value := pairs[i].(string), pairs[i+1].(func() string)
		for more := !Chance(3); more; more = Chance(6) {
			if text := value(); text != "" {
				written = append(written, spelling(key)+Mostly(":", " : ", ":\n\t")+orOdd(text))
			}
		}
	}
	if Chance(4) {
		written = append(written, Pick(`"other"`, `""`, `"\ud800"`, `"regexValues"`, `"weight"`)+":"+oddValue())
	}
	Dice.Shuffle(len(written), func(i, j int) { written[i], written[j] = written[j], written[i] })
	return "{" + strings.Join(written, ",") + "}"
}

func spelling(key string) string {
	return `"` + Mostly(key, strings.ToUpper(key), strings.ToLower(key), strings.ToUpper(key[:1])+key[1:],
		strings.Replace(key, "s", "ſ", 1), strings.Replace(key, "k", `\u212a`, 1), strings.Replace(key, "e", `\u0065`, 1),
		strings.Replace(key, "i", "ı", 1), key+" ") + `"`
}

func orOdd(text string) string {
	if Chance(4) {
		return Pick("null", oddValue())
	}
	return text
}

func oddValue() string {
	return Pick(`null`, `true`, `0`, `-0`, `1.0`, `1e2`, `1e999`, `2147483648`, `01`, `""`, `"1"`, `"null"`, `"\ud800"`, `"\q"`,
		"\"\n\"", `[]`, `[null]`, `["x"]`, `[{}]`, `{}`, `{"a":[1e999]}`)
}

func oneOf(texts ...string) func() string { return func() string { return Pick(texts...) } }

// sometimes gives "", which leaves the key out, the rest of the time.
func sometimes(percent int, value func() string) func() string {
	return func() string {
		if Chance(percent) {
			return value()
		}
		return ""
	}
}

func listOf(item func() string) func() string {
	return func() string {
		items := make([]string, Mostly(Pick(1, 1, 2), 0, 3))
		for i := range items {
			items[i] = orOdd(item())
		}
		return "[" + strings.Join(items, ",") + "]"
	}
}

// document sometimes damages the text as a whole.
func document(text string) string {
	at := Dice.IntN(len(text))
	cut := strings.ToValidUTF8(text[:at]+text[at+1:], "")
	return Mostly(text, "", "null", " \r\n"+text+"\t", text+text, text+",", "["+text+"]", "\ufeff"+text, text+"\u00a0",
		strings.ReplaceAll(text, `"`, "'"), strings.Replace(text, "}", ",}", 1), cut, cut)
}
