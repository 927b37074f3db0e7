package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"sync"

	. "tidegate/e2e/oracles/oracle"
)

// A Go program holds one version of a module, so v1.2 answers from a process of its own. It ends with its input.
var legacyProcess = sync.OnceValues(func() (*json.Encoder, *json.Decoder) {
	command := exec.Command("go", "run", "-C", "v1.2", ".")
	command.Stderr = os.Stderr
	questions, err := command.StdinPipe()
	Check(err)
	answers, err := command.StdoutPipe()
	Check(err)
	Check(command.Start())
	return json.NewEncoder(questions), json.NewDecoder(answers)
})

func isLegacy(settings, object Object) bool {
	return settings["release"] == "v1.2" && isV1beta1(object)
}

func askLegacy(hasIgnition bool, object, old Object) (answer Answer) {
	questions, answers := legacyProcess()
	Check(questions.Encode(Object{"HasIgnition": hasIgnition, "Object": object, "Old": old}))
	Check(answers.Decode(&answer))
	return answer
}
