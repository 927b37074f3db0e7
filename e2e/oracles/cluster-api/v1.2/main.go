// Answers the parent oracle's questions with Cluster API v1.2, one JSON value for each.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/cluster-api/controlplane/kubeadm/api/v1beta1"
	"sigs.k8s.io/cluster-api/feature"
)

type question struct {
	HasIgnition bool
	Object, Old json.RawMessage
}

// answer mirrors Answer in ../upstream.go.
type answer struct {
	Failure            string
	Crashed            bool
	Causes             []metav1.StatusCause
	Decoded, Defaulted *v1beta1.KubeadmControlPlane
}

func main() {
	questions, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var q question
		err := questions.Decode(&q)
		if errors.Is(err, io.EOF) {
			return
		}
		check(err)
		check(answers.Encode(ask(q)))
	}
}

func ask(q question) (a answer) {
	check(feature.MutableGates.SetFromMap(map[string]bool{string(feature.KubeadmBootstrapFormatIgnition): q.HasIgnition}))
	var object, old *v1beta1.KubeadmControlPlane
	if err := errors.Join(json.Unmarshal(q.Object, &object), json.Unmarshal(q.Old, &old)); err != nil {
		return answer{Failure: err.Error()}
	}
	a.Decoded, a.Defaulted = object.DeepCopy(), object
	object.Default()

	defer func() { a.Crashed = recover() != nil }()
	var err error
	if old == nil {
		err = object.ValidateCreate()
	} else {
		old.Default()
		err = object.ValidateUpdate(old)
	}
	if status, isRejection := errors.AsType[*apierrors.StatusError](err); isRejection {
		a.Causes = status.ErrStatus.Details.Causes
	} else {
		check(err)
	}
	return a
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
