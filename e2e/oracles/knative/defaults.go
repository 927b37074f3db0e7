package main

import (
	"maps"

	authentication "k8s.io/api/authentication/v1"
	"knative.dev/pkg/apis"
	v1 "knative.dev/serving/pkg/apis/serving/v1"

	. "tidegate/e2e/oracles/oracle"
)

func setDefaults(c *Case) bool {
	ctx, ok := operation(c)
	route, err := Convert[*v1.Route](c.Object)
	if !ok || err != nil {
		return false
	}
	user := As[authentication.UserInfo](c.Request["userInfo"])
	if c.Settings["recordUser"] != false {
		if user.Username == "" {
			c.Deviation = "An empty user name is not recorded."
		} else {
			ctx = apis.WithUserInfo(ctx, &user)
		}
	}
	route.SetDefaults(ctx)

	c.Expect = Expect{Allowed: new(true), Patch: Object{}}
	if len(route.Annotations) > 0 {
		c.Expect.Patch["metadata"] = Object{"annotations": route.Annotations}
	}
	// Go's encoder drops empty fields, which the policy leaves as they were sent.
	sent := As[struct{ Spec struct{ Traffic []Object } }](c.Object).Spec.Traffic
	for i, target := range sent {
		maps.Copy(target, As[Object](route.Spec.Traffic[i]))
	}
	if len(sent) > 0 {
		c.Expect.Patch["spec"] = Object{"traffic": sent}
	}
	return true
}
