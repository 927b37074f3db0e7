package main

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"regexp"
	"slices"

	"github.com/openkruise/kruise/apis/apps/v1alpha1"
	"github.com/openkruise/kruise/pkg/features"
	"github.com/openkruise/kruise/pkg/util/feature"
	"github.com/openkruise/kruise/pkg/webhook/resourcedistribution/validating"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/storage/names"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	. "tidegate/e2e/oracles/oracle"
)

// passingDryRun stands in for the API server.
type passingDryRun struct{ client.Client }

func (passingDryRun) Create(context.Context, client.Object, ...client.CreateOption) error { return nil }

func handle(c *Case) bool {
	isGateOn := c.Settings["featureGateEnabled"] != false
	Check(feature.DefaultMutableFeatureGate.SetFromMap(map[string]bool{string(features.ResourceDistributionGate): isGateOn}))

	code, fields := ask(c.Object, c.OldObject)
	if c.OldObject != nil {
		storedCode, storedFields := ask(c.OldObject, nil)
		if storedCode == crashed {
			return false
		}
		if storedCode == http.StatusBadRequest || slices.Contains(storedFields, "spec.resource") {
			if newCode, newFields := ask(c.Object, nil); newCode != code || !slices.Equal(newFields, fields) {
				code, fields, c.Deviation = newCode, newFields, "A stored resource that is at fault can be replaced."
			}
		}
	}

	switch {
	case code == http.StatusOK:
		c.Expect = FaultsAt(nil)
	case code != http.StatusBadRequest && finishesDeleting(c):
		c.Expect, c.Deviation = FaultsAt(nil), "A stored fault does not block the removal of finalizers."
	case code == crashed:
		c.Expect = Expect{Allowed: new(false), Fields: []string{"spec.resource"}}
		c.Deviation = "A key `items` is rejected, where the webhook crashes."
	case code == http.StatusUnprocessableEntity:
		c.Expect = FaultsAt(fields)
		// Without a resource, the webhook does not go on to the targets.
		c.Expect.OnlyFields = !slices.Contains(fields, "spec.resource")
	default:
		c.Expect = Expect{Allowed: new(false), Code: code}
	}
	return true
}

const crashed = -1

var faultPath = regexp.MustCompile(`(?:^\[?|, )((?:metadata|spec)[\w.]*): (?:Invalid value|Required value|Too long|Internal error)`)

// ask gives the webhook's status code, and the paths in its message.
func ask(object, old Object) (code int32, fields []string) {
	defer func() {
		if recover() != nil {
			code = crashed
		}
	}()
	request := admission.Request{}
	request.Operation, request.Object.Raw = admissionv1.Create, Encode(named(object))
	if old != nil {
		request.Operation, request.OldObject.Raw = admissionv1.Update, Encode(old)
	}
	result := handler.Handle(context.Background(), request).Result
	for _, match := range faultPath.FindAllStringSubmatch(result.Message, -1) {
		// A resource that does not decode is reported at `spec`.
		fields = append(fields, cmp.Or(map[string]string{"spec": "spec.resource"}[match[1]], match[1]))
	}
	return result.Code, fields
}

var handler = func() admission.Handler {
	scheme := runtime.NewScheme()
	Check(v1alpha1.AddToScheme(scheme))
	return &validating.ResourceDistributionCreateUpdateHandler{Client: passingDryRun{}, Decoder: admission.NewDecoder(scheme)}
}()

// named gives the object as a validating webhook sees it, after the API server has generated a name.
func named(object Object) Object {
	object = As[Object](object)
	meta, _ := object["metadata"].(Object)
	if prefix, _ := meta["generateName"].(string); prefix != "" && (meta["name"] == nil || meta["name"] == "") {
		meta["name"] = prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx"
	}
	return object
}

func finishesDeleting(c *Case) bool {
	old, err := Convert[v1alpha1.ResourceDistribution](c.OldObject)
	return err == nil && old.DeletionTimestamp != nil &&
		reflect.DeepEqual(As[Object](old.Spec), As[Object](As[v1alpha1.ResourceDistribution](c.Object).Spec))
}
