package main

import (
	"encoding/json"
	"slices"

	ingressutil "github.com/argoproj/argo-rollouts/utils/ingress"

	. "tidegate/e2e/oracles/oracle"
)

// reconcileAgain expects what the reconcilers write when each Rollout takes its steps again on the sent Ingress.
func reconcileAgain(c *Case) bool {
	name := metaOf(c.Object).Name
	ask := func(w *world) string { return repairPatch(c, w, name) }
	patch := answer(c, newWorld(c, wrap(c.Object).Mode()), ask, repairDifferences(c, name))
	c.Expect = Expect{Allowed: new(true), Warns: new(patch != "{}"), Patch: As[Object](json.RawMessage(patch))}
	return true
}

func claimsOf(ingress Object) ingressutil.ManagedALBAnnotations {
	claims, _ := ingressutil.NewManagedALBAnnotations(metaOf(ingress).Annotations[ingressutil.ManagedAnnotations])
	return claims
}

func withRecord(ingress Object, text string) Object {
	return withMeta(ingress, Object{"annotations": Object{ingressutil.ManagedAnnotations: text}})
}

func repairPatch(c *Case, w *world, name string) string {
	server := w.serve()
	for _, rollout := range w.Rollouts {
		server.advance(rollout)
		usesIngress := slices.Contains(ingressutil.GetRolloutIngressKeys(rollout), rollout.Namespace+"/"+name)
		if entry := claimsOf(c.OldObject)[rollout.Name]; w.WholeEntries && usesIngress && entry != nil {
			claims := claimsOf(server.ingresses[name])
			claims[rollout.Name] = entry
			server.ingresses[name] = withRecord(server.ingresses[name], claims.String())
		}
	}
	parts := As[struct{ Parts []string }](c.Settings).Parts
	if parts == nil {
		parts = []string{"annotations"}
	}
	var options []ingressutil.PatchOption
	for _, part := range parts {
		options = append(options, map[string]ingressutil.PatchOption{
			"annotations": ingressutil.WithAnnotations(), "labels": ingressutil.WithLabels(), "spec": ingressutil.WithSpec(),
		}[part])
	}
	sent := wrap(w.Ingresses[name])
	patch, _, err := ingressutil.BuildIngressPatch(sent.Mode(), sent, wrap(server.ingresses[name]), options...)
	return string(Must(patch, err))
}

func repairDifferences(c *Case, name string) []difference {
	return []difference{
		{"Each of several ALB Ingresses is protected.", func(w *world) {
			for _, rollout := range w.Rollouts {
				if alb := routingOf(rollout).ALB; alb != nil && slices.Contains(alb.Ingresses, name) {
					alb.Ingresses = []string{name}
				}
			}
		}},
		{"A malformed record, or no annotations at all, counts as an empty record.", func(w *world) {
			if len(claimsOf(c.OldObject)) > 0 && (claimsOf(c.Object) == nil || len(metaOf(c.Object).Annotations) == 0) {
				w.Ingresses[name] = withRecord(w.Ingresses[name], "")
			}
		}},
		{"A Rollout's entry in the record comes back whole.", func(w *world) { w.WholeEntries = true }},
		{"The stored owner of a canary Ingress counts, not the sent one.", func(w *world) {
			w.Ingresses[name] = withMeta(w.Ingresses[name], Object{"ownerReferences": metaOf(c.OldObject).OwnerReferences})
		}},
		{"Only a canary Ingress's flag and weights come back, not its other annotations.", func(w *world) {
			for _, rollout := range w.Rollouts {
				if nginx := routingOf(rollout).Nginx; nginx != nil {
					nginx.AdditionalIngressAnnotations = nil
				}
			}
		}},
	}
}
