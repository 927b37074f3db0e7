package main

import (
	"context"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"knative.dev/pkg/apis"
	"knative.dev/serving/pkg/apis/serving"
	v1 "knative.dev/serving/pkg/apis/serving/v1"

	. "tidegate/e2e/oracles/oracle"
)

type resource interface {
	apis.Defaultable
	apis.Validatable
	metav1.Object
}

func decode(from Object) (resource, error) {
	if from["kind"] == "Service" {
		return Convert[*v1.Service](from)
	}
	return Convert[*v1.Route](from)
}

// operation gives the webhook's context. An old object that does not decode was never stored.
func operation(c *Case) (context.Context, bool) {
	ctx := context.Background()
	if c.OldObject == nil {
		return apis.WithinCreate(ctx), true
	}
	old, err := decode(c.OldObject)
	if err != nil {
		return nil, false
	}
	old.SetDefaults(ctx)
	return apis.WithinUpdate(ctx, old), true
}

func validate(c *Case) bool {
	ctx, ok := operation(c)
	if !ok {
		return false
	}
	sent, err := decode(c.Object)
	if err != nil {
		c.Expect = Expect{Allowed: new(false)}
		return true
	}
	sent.SetDefaults(ctx)
	var fields []string
	for _, fault := range sent.Validate(ctx).Filter(apis.ErrorLevel).WrappedErrors() {
		for _, path := range fault.Paths {
			if c.Object["kind"] == "Service" && strings.HasSuffix(path, serving.UpdaterAnnotation) {
				c.Deviation = "A Service's last modifier is not checked."
				continue
			}
			fields = append(fields, ourPath(path, fault.Message))
		}
	}
	if !slices.Contains(fields, "metadata.generateName") && hidesBadName(sent.GetGenerateName()) {
		c.Deviation = "The character before a generateName's last dash is checked too."
		fields = append(fields, "metadata.generateName")
	}
	if key, text, _ := serving.RolloutDurationAnnotation.Get(sent.GetAnnotations()); text == longestDuration {
		c.Deviation = "The longest duration is not whole seconds."
		fields = append(fields, "metadata.annotations["+key+"]")
	}
	c.Expect = FaultsAt(fields)
	if slices.Contains(c.Expect.Fields, "spec.traffic") {
		// Any path inside the list would pass for the list's own.
		c.Expect.Mentions = []string{"spec.traffic: "}
	}
	return true
}

// hidesBadName asks upstream about a name that the API server would make from the prefix.
func hidesBadName(prefix string) bool {
	if len(prefix) > 62 {
		prefix = prefix[:62]
	}
	return apis.ValidateObjectMetadata(&metav1.ObjectMeta{Name: prefix + "x"}) != nil
}

var (
	tagPath   = regexp.MustCompile(`^spec\.traffic\.tag(\[\d+\])$`)
	keyPath   = regexp.MustCompile(`^(metadata\.(?:annotations|labels))\.(.+)$`)
	quotedKey = regexp.MustCompile(`"(.*)"`)
)

func ourPath(path, message string) string {
	switch {
	case path == "metadata.annotations":
		return path + "[" + quotedKey.FindStringSubmatch(message)[1] + "]"
	case keyPath.MatchString(path):
		return keyPath.ReplaceAllString(path, "$1[$2]")
	}
	return tagPath.ReplaceAllString(path, "spec.traffic$1.tag")
}
