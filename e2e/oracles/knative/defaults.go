package main

import (
	"maps"

	authentication "k8s.io/api/authentication/v1"
	"knative.dev/pkg/apis"
	v1 "knative.dev/serving/pkg/apis/serving/v1"
)

func setDefaults(c *tableCase) bool {
	ctx, ok := operation(c)
	route, err := convert[*v1.Route](c.Object)
	if !ok || err != nil {
		return false
	}
	user := must(convert[authentication.UserInfo](c.Request["userInfo"]))
	if c.Settings["recordUser"] != false {
		if user.Username == "" {
			c.Deviation = "An empty user name is not recorded."
		} else {
			ctx = apis.WithUserInfo(ctx, &user)
		}
	}
	route.SetDefaults(ctx)

	c.Expect = expect{Allowed: new(true), Patch: object{}}
	if len(route.Annotations) > 0 {
		c.Expect.Patch["metadata"] = object{"annotations": route.Annotations}
	}
	// Go's encoder drops empty fields, which the policy leaves as they were sent.
	sent := must(convert[struct{ Spec struct{ Traffic []object } }](c.Object)).Spec.Traffic
	for i, target := range sent {
		maps.Copy(target, must(convert[object](route.Spec.Traffic[i])))
	}
	if len(sent) > 0 {
		c.Expect.Patch["spec"] = object{"traffic": sent}
	}
	return true
}
