package main

import (
	"slices"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/aws-load-balancer-controller/v3/pkg/ingress"
)

// The builder accepts values that AWS or a later stage of the controller refuses. It is no oracle
// for those, so an input is dropped unless what it decodes to is plainly within their limits.

func isPlainAction(action ingress.Action) bool {
	switch action.Type {
	case ingress.ActionTypeFixedResponse:
		return slices.Contains([]string{"200", "503"}, action.FixedResponseConfig.StatusCode)
	case ingress.ActionTypeRedirect:
		config := action.RedirectConfig
		return slices.Contains([]string{"HTTP_301", "HTTP_302"}, config.StatusCode) && ptr.Deref(config.Protocol, "HTTPS") == "HTTPS"
	}
	sticky := ptr.Deref(action.ForwardConfig.TargetGroupStickinessConfig, ingress.TargetGroupStickinessConfig{})
	return len(action.ForwardConfig.TargetGroups) > 0 && (!ptr.Deref(sticky.Enabled, false) || ptr.Deref(sticky.DurationSeconds, 0) > 0)
}

func arePlainConditions(conditions []ingress.RuleCondition) bool {
	seen := map[ingress.RuleConditionField]bool{}
	for _, c := range conditions {
		var texts []string
		switch c.Field {
		case ingress.RuleConditionFieldHostHeader:
			texts = slices.Concat(c.HostHeaderConfig.Values, c.HostHeaderConfig.RegexValues)
		case ingress.RuleConditionFieldPathPattern:
			texts = slices.Concat(c.PathPatternConfig.Values, c.PathPatternConfig.RegexValues)
		case ingress.RuleConditionFieldHTTPHeader:
			texts = slices.Concat(c.HTTPHeaderConfig.Values, c.HTTPHeaderConfig.RegexValues, []string{c.HTTPHeaderConfig.HTTPHeaderName})
		case ingress.RuleConditionFieldHTTPRequestMethod:
			texts = c.HTTPRequestMethodConfig.Values
		case ingress.RuleConditionFieldSourceIP:
			texts = c.SourceIPConfig.Values
		}
		// Two conditions on one field could mix plain and regex values.
		if seen[c.Field] || slices.Contains(texts, "") {
			return false
		}
		seen[c.Field] = true
	}
	return true
}
