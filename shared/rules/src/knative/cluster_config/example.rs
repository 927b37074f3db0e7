//! The key `_example`, in which Knative ships the documentation of a ConfigMap.

use crate::kube::ObjectMeta;
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// The `_example` of a ConfigMap is as Knative shipped it.
    ///
    /// That key only documents the others, but it looks like the settings themselves. An edit there does
    /// nothing, so Knative keeps a checksum of the text in an annotation, and refuses a text that differs.
    ///
    /// ```diff
    ///  kind: ConfigMap
    ///  metadata:
    ///    name: config-defaults
    ///    labels: {app.kubernetes.io/name: knative-serving}
    ///    annotations: {knative.dev/example-checksum: "53b2c991"}
    ///  data:
    ///    _example: |
    /// -    revision-timeout-seconds: "500"
    /// +    revision-timeout-seconds: "300"
    /// +  revision-timeout-seconds: "500"
    /// ```
    EDITED_EXAMPLE = "knative/edited-example";
}

const KEY: &str = "_example";

pub(super) fn check(metadata: ObjectMeta, data: Json, findings: &mut Findings) {
    // Knative's webhook selects by this label, and nothing else reads the checksum.
    if metadata.label("app.kubernetes.io/name") != Some("knative-serving") {
        return;
    }
    let Some(example) = data.get(KEY).as_text() else { return };
    let Some(shipped) = metadata.annotation("knative.dev/example-checksum") else { return };
    let actual = checksum(example);
    if actual != shipped {
        findings
            .forbidden(
                &EDITED_EXAMPLE,
                &Path::new("data").key(KEY),
                format_args!("it was edited, as its checksum is `{actual}` and not `{shipped}`, but Knative reads no setting there"),
            )
            .help("undo the edit, and write the setting directly below `data`");
    }
}

/// The CRC-32 of the lines that are not empty, joined by a backslash and an `n`.
fn checksum(example: &str) -> String {
    let mut crc = crc32fast::Hasher::new();
    for (index, line) in example.trim().lines().filter(|line| !line.is_empty()).enumerate() {
        if index > 0 {
            crc.update(br"\n");
        }
        crc.update(line.as_bytes());
    }
    format!("{:08x}", crc.finalize())
}
