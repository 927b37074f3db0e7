package main

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta1"
	"sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
)

// Schema is every field of a spec. It is read from upstream's types, so it has those that we overlooked.
type Schema struct {
	types map[string]reflect.Type
	paths []string
}

var (
	v1beta1Schema = schemaOf(reflect.TypeFor[v1beta1.KubeadmControlPlaneSpec]())
	v1beta2Schema = schemaOf(reflect.TypeFor[v1beta2.KubeadmControlPlaneSpec]())
)

func schemaOf(spec reflect.Type) Schema {
	types := map[string]reflect.Type{}
	var add func(string, reflect.Type)
	add = func(at string, block reflect.Type) {
		for _, member := range membersOf(block) {
			types[at+"."+member.Name] = member.Type
			add(at+"."+member.Name, member.Type)
		}
	}
	add("spec", spec)
	return Schema{types, slices.Sorted(maps.Keys(types))}
}

// membersOf gives a struct's fields under their JSON names, with pointers and inlining resolved.
func membersOf(block reflect.Type) (members []reflect.StructField) {
	if _, isScalar := valuesByType[block.Name()]; isScalar || block.Kind() != reflect.Struct {
		return nil
	}
	for field := range block.Fields() {
		if field.Type.Kind() == reflect.Pointer {
			field.Type = field.Type.Elem()
		}
		field.Name, _, _ = strings.Cut(field.Tag.Get("json"), ",")
		if field.Name == "" {
			members = append(members, membersOf(field.Type)...)
		} else {
			members = append(members, field)
		}
	}
	return members
}

// matching gives the paths that end in one of these runs of names.
func (s Schema) matching(suffixes []string) []string {
	return slices.DeleteFunc(slices.Clone(s.paths), func(path string) bool {
		return !slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(path, "."+suffix) })
	})
}
