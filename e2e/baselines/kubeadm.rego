# The create rules of kubeadm-control-plane (v1beta2, release v1.14, default settings) that Rego can
# express, as a baseline for the benchmarks. Left out: JSON types, the naming template, and tolerant
# parsing of the CoreDNS tag beyond a leading `v`.
package kubeadm

spec := input.request.object.spec

config := object.get(spec, "kubeadmConfigSpec", {})

cluster := object.get(config, "clusterConfiguration", {})

replicas := object.get(spec, "replicas", 1)

surge := object.get(spec, ["rollout", "strategy", "rollingUpdate", "maxSurge"], 1)

is_set(value) if {
	walk(value, [_, leaf])
	not is_object(leaf)
	not leaf in {"", null}
}

is_label_name(text) if regex.match(`^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`, text)

is_subdomain(text) if {
	count(text) <= 253
	regex.match(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`, text)
}

is_label_key(key) if is_label_name(key)

is_label_key(key) if {
	[prefix, name] := split(key, "/")
	is_subdomain(prefix)
	is_label_name(name)
}

deny contains "spec.replicas: must be above 0" if replicas <= 0

deny contains "spec.replicas: stacked etcd needs an odd count" if {
	replicas % 2 == 0
	not has_external_etcd
}

has_external_etcd if is_set(cluster.etcd.external)

deny contains sprintf("infrastructureRef.%s: required", [field]) if {
	some field in ["apiGroup", "kind", "name"]
	object.get(spec, ["machineTemplate", "spec", "infrastructureRef", field], "") == ""
}

deny contains "spec.version: not a version" if not semver.is_valid(trim_prefix(object.get(spec, "version", ""), "v"))

surge_count := surge if is_number(surge)

else := to_number(surge) if regex.match(`^[-+]?[0-9]+$`, surge)

else := 0

deny contains "maxSurge: must be 0 or 1" if not surge_count in {0, 1}

deny contains "rollingUpdate: a surge of 0 needs 3 replicas" if {
	surge_count == 0
	replicas < 3
}

deny contains "imageTag: not a tag" if {
	some path in [["dns", "imageTag"], ["etcd", "local", "imageTag"]]
	not regex.match(`^[-A-Za-z0-9_.]*$`, object.get(cluster, path, ""))
}

deny contains "dns.imageTag: not a version" if {
	cluster.dns.imageTag != ""
	not semver.is_valid(trim_prefix(replace(cluster.dns.imageTag, "_", "+"), "v"))
}

deny contains "etcd.local: set together with external" if {
	has_external_etcd
	is_set(cluster.etcd.local)
}

deny contains sprintf("files[%d]: has two sources", [i]) if {
	some i, file in config.files
	file.content != ""
	is_set(file.contentFrom)
}

deny contains sprintf("users[%d]: has two passwords", [i]) if {
	some i, user in config.users
	user.passwd != ""
	is_set(user.passwdFrom)
}

deny contains sprintf("%s[%d].%s.secret.%s: required", [list, i, source, field]) if {
	some list, source in {"files": "contentFrom", "users": "passwdFrom"}
	some i, item in config[list]
	is_set(item[source])
	some field in ["name", "key"]
	object.get(item, [source, "secret", field], "") == ""
}

deny contains "files: a path repeats" if count({file.path | some file in config.files}) < count(config.files)

deny contains "format: must be ignition" if {
	is_set(config.ignition)
	object.get(config, "format", "") != "ignition"
}

deny contains sprintf("%s: not supported with ignition", [field]) if {
	config.format == "ignition"
	some field in unsupported_by_ignition
}

unsupported_by_ignition contains "users.inactive" if config.users[_].inactive

unsupported_by_ignition contains "files.encoding" if config.files[_].encoding in {"gzip", "gzip+base64"}

unsupported_by_ignition contains "tableType" if config.diskSetup.partitions[_].tableType != "gpt"

unsupported_by_ignition contains "bootCommands" if config.bootCommands

unsupported_by_ignition contains field if {
	some field in ["replaceFS", "partition"]
	config.diskSetup.filesystems[_][field] != ""
}

deny contains "bootstrapTokens: malformed" if {
	some item in config.initConfiguration.bootstrapTokens
	not regex.match(`^[a-z0-9]{6}\.[a-z0-9]{16}$`, item.token)
}

deny contains sprintf("labels[%s]: malformed key", [key]) if {
	some key, _ in spec.machineTemplate.metadata.labels
	not is_label_key(key)
}

deny contains sprintf("labels[%s]: malformed value", [key]) if {
	some key, value in spec.machineTemplate.metadata.labels
	value != ""
	not is_label_name(value)
}

deny contains sprintf("annotations[%s]: malformed key", [key]) if {
	some key, _ in spec.machineTemplate.metadata.annotations
	not is_label_key(lower(key))
}

deny contains sprintf("taints: %s is not allowed", [taint.key]) if {
	some taint in spec.machineTemplate.spec.taints
	is_forbidden_taint(taint.key)
}

is_forbidden_taint(key) if not is_label_key(key)

is_forbidden_taint(key) if key in {
	"node.cluster.x-k8s.io/uninitialized",
	"node.cluster.x-k8s.io/outdated-revision",
	"node-role.kubernetes.io/master",
}

is_forbidden_taint(key) if {
	strings.any_prefix_match(key, ["node.cloudprovider.kubernetes.io/", "node.kubernetes.io/"])
	key != "node.kubernetes.io/out-of-service"
}

deny contains "certificateValidityPeriodDays: outlives the authority" if {
	cluster.certificateValidityPeriodDays > object.get(cluster, "caCertificateValidityPeriodDays", 3650)
}

deny contains "certificatesExpiryDays: not below the validity" if {
	cluster.certificateValidityPeriodDays > 0
	spec.rollout.before.certificatesExpiryDays >= cluster.certificateValidityPeriodDays
}

deny contains sprintf("partitions[%d].diskLayout: over 100 percent", [i]) if {
	some i, partition in config.diskSetup.partitions
	sum([part.percentage | some part in partition.diskLayout]) > 100
}

deny contains "kubeConfig.user: has two ways to sign in" if {
	user := config.joinConfiguration.discovery.file.kubeConfig.user
	is_set(user.authProvider)
	is_set(user.exec)
}

health_timeout(block) := object.get(config, [block, "timeouts", "controlPlaneComponentHealthCheckSeconds"], null)

deny contains "timeouts: differ" if health_timeout("initConfiguration") != health_timeout("joinConfiguration")
