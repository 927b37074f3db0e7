package main

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	ingressutil "github.com/argoproj/argo-rollouts/utils/ingress"
	jsonpatch "github.com/evanphx/json-patch/v5"
	v1 "k8s.io/api/networking/v1"
	"k8s.io/api/networking/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/kubernetes/pkg/apis/networking"
	fromv1 "k8s.io/kubernetes/pkg/apis/networking/v1"
	fromv1beta1 "k8s.io/kubernetes/pkg/apis/networking/v1beta1"
	"k8s.io/kubernetes/pkg/apis/networking/validation"

	. "tidegate/e2e/oracles/oracle"
)

// apiServer holds one namespace's Ingresses. Unlike client-go's fake, it validates as Kubernetes does.
// A write replaces an Object and never edits it, so a clone of the map is a snapshot.
type apiServer struct {
	ingresses map[string]Object
	changes   int
}

func (s *apiServer) GetCached(_, name string) (*ingressutil.Ingress, error) {
	if s.ingresses[name] == nil {
		return nil, apierrors.NewNotFound(v1.Resource("ingresses"), name)
	}
	return wrap(s.ingresses[name]), nil
}

func (s *apiServer) Get(_ context.Context, namespace, name string, _ meta.GetOptions) (*ingressutil.Ingress, error) {
	return s.GetCached(namespace, name)
}

func (s *apiServer) Create(_ context.Context, namespace string, ingress *ingressutil.Ingress, _ meta.CreateOptions) (*ingressutil.Ingress, error) {
	ingress.GetObjectMeta().SetNamespace(namespace)
	sent := Object{"apiVersion": currentAPI, "kind": "Ingress"}
	if legacy, err := ingress.GetExtensionsIngress(); err == nil {
		sent["apiVersion"], sent["metadata"], sent["spec"] = legacyAPI, legacy.ObjectMeta, legacy.Spec
	} else {
		sent["metadata"], sent["spec"] = ingress.GetObjectMeta(), Must(ingress.GetNetworkingIngress()).Spec
	}
	if faults := validation.ValidateIngressCreate(internal(sent)); len(faults) > 0 {
		return nil, faults.ToAggregate()
	}
	s.ingresses[ingress.GetName()] = As[Object](sent)
	s.changes++
	return ingress, nil
}

func (s *apiServer) Patch(_ context.Context, _, name string, _ types.PatchType, patch []byte, _ meta.PatchOptions, _ ...string) (*ingressutil.Ingress, error) {
	sent := merged(s.ingresses[name], json.RawMessage(patch))
	after, before := internal(sent), internal(s.ingresses[name])
	if faults := validation.ValidateIngressUpdate(after, before); len(faults) > 0 {
		return nil, faults.ToAggregate()
	}
	s.ingresses[name] = sent
	// Each Rollout sorts its own routes to the front, which takes nothing from another.
	if !reflect.DeepEqual(withSortedPaths(after), withSortedPaths(before)) {
		s.changes++
	}
	return wrap(sent), nil
}

func merged(object Object, patch any) Object {
	return As[Object](json.RawMessage(Must(jsonpatch.MergePatch(Encode(object), Encode(patch)))))
}

func internal(object Object) *networking.Ingress {
	ingress := &networking.Ingress{}
	if object["apiVersion"] == legacyAPI {
		legacy := As[*v1beta1.Ingress](object)
		fromv1beta1.SetObjectDefaults_Ingress(legacy)
		Check(fromv1beta1.Convert_v1beta1_Ingress_To_networking_Ingress(legacy, ingress, nil))
	} else {
		Check(fromv1.Convert_v1_Ingress_To_networking_Ingress(As[*v1.Ingress](object), ingress, nil))
	}
	ingress.ResourceVersion = "1"
	return ingress
}

func withSortedPaths(ingress *networking.Ingress) *networking.Ingress {
	for _, rule := range ingress.Spec.Rules {
		if rule.HTTP != nil {
			slices.SortFunc(rule.HTTP.Paths, func(a, b networking.HTTPIngressPath) int {
				return strings.Compare(string(Encode(a)), string(Encode(b)))
			})
		}
	}
	return ingress
}
