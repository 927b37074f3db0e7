package main

import (
	"encoding/json"
	"slices"
)

type object = map[string]any

// tableCase is the format in docs/adding-a-policy.md.
type tableCase struct {
	Name      string   `json:"name"`
	Operation string   `json:"operation,omitempty"`
	Settings  object   `json:"settings,omitempty"`
	Request   object   `json:"request,omitempty"`
	Object    object   `json:"object"`
	OldObject object   `json:"oldObject,omitempty"`
	Cluster   []object `json:"cluster,omitempty"`
	Deviation string   `json:"deviation,omitempty"`
	Expect    expect   `json:"expect"`
}

type expect struct {
	Allowed       *bool    `json:"allowed,omitempty"`
	Fields        []string `json:"fields,omitempty"`
	OnlyFields    bool     `json:"onlyFields,omitempty"`
	Mentions      []string `json:"mentions,omitempty"`
	Omits         []string `json:"omits,omitempty"`
	Warns         *bool    `json:"warns,omitempty"`
	Patch         object   `json:"patch,omitempty"`
	SettingsValid *bool    `json:"settingsValid,omitempty"`
}

// faultsAt expects errors at these fields and no others.
func faultsAt(fields []string) expect {
	slices.Sort(fields)
	return expect{Allowed: new(len(fields) == 0), Fields: slices.Compact(fields), OnlyFields: len(fields) > 0}
}

// convert goes through JSON, as an object does on its way to upstream.
func convert[T any](from any) (to T, err error) {
	err = json.Unmarshal(must(json.Marshal(from)), &to)
	return to, err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
