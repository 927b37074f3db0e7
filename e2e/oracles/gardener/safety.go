package main

import (
	"fmt"

	registration "k8s.io/api/admissionregistration/v1"

	. "tidegate/e2e/oracles/oracle"
)

const keptByUpdate = "A webhook that an update leaves unchanged is not rejected or repaired."

func judgeWebhooks(c *Case) bool {
	write := writeOf(c)
	stored := write.New.stored()
	switch hibernationReason(stored) {
	case reasonSafe:
		c.Expect = Expect{Allowed: new(true)}
	case reasonRemediated:
		c.Expect = Expect{Allowed: new(true), Warns: new(true)}
		c.Deviation = "The mark of an earlier remediation is only a warning."
	case reasonProblematic:
		for i, webhook := range stored.Webhooks {
			if fields := faults(i, webhook); len(fields) > 0 && write.keeps(webhook) {
				c.Deviation = keptByUpdate
			} else {
				c.Expect.Fields = append(c.Expect.Fields, fields...)
			}
		}
		c.Expect.OnlyFields = len(c.Expect.Fields) > 0
		c.Expect.Allowed = new(c.Deviation != "" && !c.Expect.OnlyFields)
		if *c.Expect.Allowed {
			c.Expect.Warns = new(true)
		}
	}
	return true
}

// faults names the fields to blame. Gardener names none, so it is asked about each with the other made harmless.
func faults(index int, webhook Webhook) (paths []string) {
	policy, timeout := *webhook.FailurePolicy, *webhook.TimeoutSeconds
	if !isProblematic(webhook, policy, timeout) {
		return nil
	}
	fields := webhook.malformedSelectors()
	if len(fields) == 0 {
		if isProblematic(webhook, policy, 1) {
			fields = append(fields, "failurePolicy")
		}
		if isProblematic(webhook, registration.Ignore, timeout) {
			fields = append(fields, "timeoutSeconds")
		}
	}
	return pathsOf(index, fields)
}

func pathsOf(index int, fields []string) (paths []string) {
	for _, field := range fields {
		paths = append(paths, fmt.Sprintf("webhooks[%d].%s", index, field))
	}
	return paths
}
