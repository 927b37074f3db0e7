package main

import (
	"context"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	informers "github.com/gardener/gardener/pkg/client/core/informers/externalversions"
	"github.com/gardener/gardener/plugin/pkg/shoot/validator"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/admission"

	. "tidegate/e2e/oracles/oracle"
)

func hibernationWithStatus() Case {
	enabled := func() any { return Pick[any](nil, Object{}, Object{"enabled": false}, Object{"enabled": true}) }
	c := Case{Operation: "UPDATE", Object: newShoot(Pick(enabled(), any(Object{"enabled": true}))), OldObject: newShoot(enabled())}
	for _, shoot := range []Object{c.Object, c.OldObject} {
		constraints := make([]Object, Dice.IntN(4))
		for i := range constraints {
			constraints[i] = Object{
				"type":   Pick("HibernationPossible", "HibernationPossible", "hibernationPossible", "MaintenancePreconditionsSatisfied"),
				"status": Mostly(Pick("True", "True", "False", "Unknown", "Progressing"), "true", ""),
			}
		}
		shoot["status"] = Mostly(Object{"constraints": constraints, "hibernated": OneIn(8)}, nil, Object{})
	}
	return c
}

// admitShoot puts the update to Gardener's admission plugin. The Shoots are not otherwise valid, which the
// plugin finds only after it has passed the hibernation.
func admitShoot(c *Case) bool {
	sent, stored := internalShoot(c.Object), internalShoot(c.OldObject)
	sent.Status = stored.Status
	update := admission.NewAttributesRecord(sent, stored, core.Kind("Shoot").WithVersion("v1beta1"), sent.Namespace, sent.Name,
		core.Resource("shoots").WithVersion("v1beta1"), "", admission.Update, nil, false, nil)
	c.Expect = FaultsAt(nil)
	if err := shootValidator.Validate(context.Background(), update, nil); err != nil && strings.Contains(err.Error(), "constraint is") {
		c.Expect = FaultsAt([]string{"spec.hibernation.enabled"})
	}
	return true
}

func internalShoot(object Object) *core.Shoot {
	var shoot core.Shoot
	Check(v1beta1.Convert_v1beta1_Shoot_To_core_Shoot(As[*v1beta1.Shoot](object), &shoot, nil))
	shoot.Namespace = "garden"
	shoot.Spec = core.ShootSpec{Hibernation: shoot.Spec.Hibernation, CloudProfileName: new("cloud"), Networking: &core.Networking{Services: new("10.0.0.0/16")}}
	return &shoot
}

// The plugin needs the Shoot's project and cloud profile. Its informers are filled by hand and never started.
var shootValidator = func() *validator.ValidateShoot {
	factory := informers.NewSharedInformerFactory(nil, 0)
	stores := factory.Core().V1beta1()
	Check(stores.Projects().Informer().GetStore().Add(&v1beta1.Project{Spec: v1beta1.ProjectSpec{Namespace: new("garden")}}))
	Check(stores.CloudProfiles().Informer().GetStore().Add(&v1beta1.CloudProfile{ObjectMeta: metav1.ObjectMeta{Name: "cloud"}}))
	plugin := Must(validator.New())
	plugin.SetCoreInformerFactory(factory)
	plugin.AssignReadyFunc(func() bool { return true })
	return plugin
}()
