package main

import (
	"context"
	"errors"
	"net/http"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	"sigs.k8s.io/cluster-api/controlplane/kubeadm/webhooks/admission"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	. "tidegate/e2e/oracles/oracle"
)

var etcdTopic = []string{"etcd", "etcd.local", "etcd.external", "external.endpoints", "external.caFile", "maxSurge"}

func scaling() Case {
	version, schema := "v1beta1", v1beta1Schema
	if OneIn(2) {
		version, schema = "v1beta2", v1beta2Schema
	}
	scale := func(replicas any) Object {
		return Object{
			"apiVersion": "autoscaling/v1", "kind": "Scale",
			"metadata": Object{"name": "cp", "namespace": "ns"}, "spec": Object{"replicas": replicas},
		}
	}
	replicas := Mostly(Pick[any](1, 2, 2, 3, 4), nil, 0, -1, -2, 1<<31-2, 1<<31-1, 1<<31, "2")
	stored := generator{schema: schema, paths: schema.matching(etcdTopic)}.edited(minimal(version), Dice.IntN(3))
	return Case{
		Operation: "UPDATE", Object: scale(replicas), OldObject: scale(3), Cluster: []Object{withoutNulls(stored)},
		Request: Object{"subResource": "scale", "resource": Object{"group": group, "version": version, "resource": "kubeadmcontrolplanes"}},
	}
}

func expectScale(c *Case) bool {
	stored, err := toHub(c.Cluster[0])
	if err != nil {
		return false
	}
	validator := &admission.ScaleValidator{Client: oneObject{stored: stored}}
	Check(validator.SetupWebhookWithManager(idleManager{}))
	var request webhook.AdmissionRequest
	request.Object.Raw = Encode(c.Object)
	response := validator.Handle(context.Background(), request)
	c.Expect = FaultsAt(nil)
	if !response.Allowed {
		c.Expect = FaultsAt([]string{"spec.replicas"})
	}
	return response.Result.Code != http.StatusInternalServerError
}

type oneObject struct {
	client.Reader
	stored *v1beta2.KubeadmControlPlane
}

func (o oneObject) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if key != client.ObjectKeyFromObject(o.stored) {
		return errors.New("not found")
	}
	o.stored.DeepCopyInto(into.(*v1beta2.KubeadmControlPlane))
	return nil
}

// The validator gets its decoder only from a manager. This one's server is never started.
type idleManager struct{ manager.Manager }

func (idleManager) GetScheme() *runtime.Scheme { return runtime.NewScheme() }

func (idleManager) GetWebhookServer() webhook.Server { return webhook.NewServer(webhook.Options{}) }
