package main

import . "tidegate/e2e/oracles/oracle"

const prefix = "alb.ingress.kubernetes.io"

func annotatedIngress() Case {
	annotations := Object{}
	port := Object{"name": "use-annotation"}
	if Chance(55) {
		annotations[prefix+"/actions.shop"] = document(action())
	} else {
		port = Pick(port, Object{"number": 80})
	}
	if len(annotations) == 0 || Chance(10) {
		annotations[prefix+"/conditions.shop"] = document(listOf(condition)())
	}
	backend := Object{"service": Object{"name": Mostly("shop", "cart"), "port": Mostly(port, Object{"name": "http"})}}
	// With no host and no path, a rule has nothing that the conditions could clash with.
	spec := Pick(Object{"defaultBackend": backend}, Object{"rules": []Object{{"http": Object{"paths": []Object{{"backend": backend}}}}}})
	return Case{Object: Object{
		"apiVersion": "networking.k8s.io/v1", "kind": "Ingress",
		"metadata": Object{"name": "shop", "namespace": "prod", "annotations": annotations}, "spec": spec,
	}}
}

// likelihood makes the block that belongs to the kind common, and the others rare.
func likelihood(belongs bool) int {
	if belongs {
		return 97
	}
	return 3
}

func action() string {
	kind := Pick("forward", "forward", "forward", "redirect", "fixed-response")
	isShort := kind == "forward" && Chance(15)
	return members(
		"type", func() string { return `"` + Mostly(kind, kind, "Forward", "", "redirect") + `"` },
		Pick("targetGroupARN", "targetGroupName"), sometimes(likelihood(isShort), oneOf(`"arn"`, `""`)),
		"targetGroupName", sometimes(2, oneOf(`"group"`)),
		"forwardConfig", sometimes(likelihood(kind == "forward" && !isShort), forward),
		"redirectConfig", sometimes(likelihood(kind == "redirect"), func() string {
			return members("statusCode", oneOf(`"HTTP_301"`, `"HTTP_302"`, Mostly(`"HTTP_301"`, `""`, `301`)),
				Pick("host", "path", "port", "query"), oneOf(`"443"`, Mostly(`""`, `443`)), "protocol", sometimes(40, oneOf(`"HTTPS"`)))
		}),
		"fixedResponseConfig", sometimes(likelihood(kind == "fixed-response"), func() string {
			return members("statusCode", oneOf(`"503"`, Mostly(`"200"`, `""`, `200`)), Pick("contentType", "messageBody"), oneOf(`"text/plain"`))
		}),
	)
}

func forward() string {
	return members("targetGroups", listOf(targetGroup), "targetGroupStickinessConfig", sometimes(20, func() string {
		return members("enabled", oneOf("true", "false"), "durationSeconds", oneOf("1", "604800", "-2147483648"))
	}))
}

func targetGroup() string {
	isService := Chance(75)
	return members(
		"serviceName", sometimes(likelihood(isService), oneOf(`"stable"`, `""`)),
		"servicePort", sometimes(likelihood(isService), oneOf(`80`, `"80"`, `"http"`, Mostly(`0`, `2147483647`, `2147483648`, `80.0`))),
		Pick("targetGroupARN", "targetGroupName"), sometimes(likelihood(!isService), oneOf(`"arn"`, `""`)),
		"weight", sometimes(90, oneOf("0", "20", "999")),
	)
}

func condition() string {
	kind := Pick("host-header", "path-pattern", "http-header", "http-request-method", "source-ip", "query-string")
	texts := listOf(oneOf(`"x"`, `"y*"`))
	matches := func(more ...any) func() string {
		return func() string {
			isRegex := Chance(30)
			return members(append(more, "values", sometimes(likelihood(!isRegex), texts), "regexValues", sometimes(likelihood(isRegex), texts))...)
		}
	}
	pair := func() string {
		return members("key", sometimes(50, oneOf(`"k"`, `""`)), "value", oneOf(Mostly(`"v"`, `""`)))
	}
	return members(
		"field", func() string { return `"` + Mostly(kind, kind, "Host-Header", "", "source-ip") + `"` },
		"hostHeaderConfig", sometimes(likelihood(kind == "host-header"), matches()),
		"pathPatternConfig", sometimes(likelihood(kind == "path-pattern"), matches()),
		"httpHeaderConfig", sometimes(likelihood(kind == "http-header"), matches("httpHeaderName", oneOf(`"h"`))),
		"httpRequestMethodConfig", sometimes(likelihood(kind == "http-request-method"), matches()),
		"sourceIPConfig", sometimes(likelihood(kind == "source-ip"), matches()),
		"queryStringConfig", sometimes(likelihood(kind == "query-string"), func() string { return members("values", listOf(pair)) }),
	)
}
