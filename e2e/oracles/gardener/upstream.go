package main

import (
	"context"
	"log"

	core "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/gardenlet/controller/shoot/care"
	"github.com/gardener/gardener/pkg/gardenlet/operation/shoot"
	"github.com/go-logr/logr"
	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/utils/clock"

	. "tidegate/e2e/oracles/oracle"
)

const (
	reasonSafe        = "NoProblematicWebhooks"
	reasonProblematic = "ProblematicWebhooks"
	reasonRemediated  = "RemediatedWebhooks"
)

// hibernationReason gives the reason of the constraint HibernationPossible in a cluster with these configurations.
func hibernationReason(stored ...*Configuration) string {
	info, running, now := &core.Shoot{}, &shoot.Shoot{IsWorkerless: true}, clock.RealClock{}
	running.SetInfo(info)
	seed, target := &cluster{}, &cluster{configurations: stored}
	constraint := care.NewConstraint(logr.Discard(), running, seed, target.connect, now)
	for _, condition := range constraint.Check(context.Background(), care.NewShootConstraints(now, info)) {
		switch reason := condition.Reason; {
		case condition.Type != core.ShootHibernationPossible:
		case reason == reasonSafe, reason == reasonProblematic, reason == reasonRemediated:
			return reason
		}
	}
	log.Fatal("Gardener did not check the webhooks")
	return ""
}

// isProblematic judges a stored webhook as if it had this failure policy and timeout.
func isProblematic(w Webhook, policy registration.FailurePolicyType, timeout int32) bool {
	return care.IsProblematicWebhook(&policy, w.ObjectSelector, w.NamespaceSelector, w.Rules, &timeout)
}

// remediated gives the result of three rounds: two to settle, and one that would show if they did not.
func remediated(stored *Configuration) *Configuration {
	target := &cluster{configurations: []*Configuration{stored}}
	for range 3 {
		Check(care.NewWebhookRemediation(logr.Discard(), &core.Shoot{}, target.connect).Remediate(context.Background()))
	}
	return target.configurations[0]
}
