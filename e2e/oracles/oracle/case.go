package oracle

import (
	"encoding/json"
	"slices"
)

// Object is untyped JSON, which keeps the spellings that a Go struct would merge, such as `""` and absent.
type Object = map[string]any

// Case is a table case, written out whole. docs/adding-a-policy.md has the format.
type Case struct {
	Name      string   `json:"name"`
	Operation string   `json:"operation,omitempty"`
	Settings  Object   `json:"settings,omitempty"`
	Request   Object   `json:"request,omitempty"`
	Object    Object   `json:"object"`
	OldObject Object   `json:"oldObject,omitempty"`
	Cluster   []Object `json:"cluster,omitempty"`
	Deviation string   `json:"deviation,omitempty"`
	Expect    Expect   `json:"expect"`
}

// Expect is the answer that the policy must give.
type Expect struct {
	Allowed       *bool    `json:"allowed,omitempty"`
	Fields        []string `json:"fields,omitempty"`
	OnlyFields    bool     `json:"onlyFields,omitempty"`
	Mentions      []string `json:"mentions,omitempty"`
	Omits         []string `json:"omits,omitempty"`
	Code          int32    `json:"code,omitempty"`
	Warns         *bool    `json:"warns,omitempty"`
	Patch         Object   `json:"patch,omitempty"`
	SettingsValid *bool    `json:"settingsValid,omitempty"`
}

// FaultsAt expects errors at these fields and no others.
func FaultsAt(fields []string) Expect {
	slices.Sort(fields)
	return Expect{Allowed: new(len(fields) == 0), Fields: slices.Compact(fields), OnlyFields: len(fields) > 0}
}

// Encode gives the JSON of a value that is known to have one.
func Encode(value any) []byte {
	return Must(json.Marshal(value))
}

// Convert goes through JSON, as an object does on its way to upstream.
func Convert[T any](from any) (to T, err error) {
	err = json.Unmarshal(Encode(from), &to)
	return to, err
}

// As converts a value that is known to fit. To its own type, that is a deep copy.
func As[T any](from any) T {
	return Must(Convert[T](from))
}

// Must stops at an error that is the oracle's own fault.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check is Must without a value.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}
