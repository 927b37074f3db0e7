package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"sync"
)

// A Go program holds one version of a module, so v1.2 answers from a process of its own. It ends with its input.
var legacyProcess = sync.OnceValues(func() (*json.Encoder, *json.Decoder) {
	command := exec.Command("go", "run", "-C", "v1.2", ".")
	command.Stderr = os.Stderr
	questions, err := command.StdinPipe()
	check(err)
	answers, err := command.StdoutPipe()
	check(err)
	check(command.Start())
	return json.NewEncoder(questions), json.NewDecoder(answers)
})

func isLegacy(settings Settings, object Object) bool {
	return settings.Release == "v1.2" && isV1beta1(object)
}

func askLegacy(hasIgnition bool, object, old Object) (answer Answer) {
	questions, answers := legacyProcess()
	check(questions.Encode(Object{"HasIgnition": hasIgnition, "Object": object, "Old": old}))
	check(answers.Decode(&answer))
	return answer
}
