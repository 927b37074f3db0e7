//! The keys and values of a Secret or a ConfigMap.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::paths::{RESOURCE, RESOURCE_METADATA};
use crate::kube::{Metadata, names};
use crate::rule::rules;
use crate::{Findings, Json, Path, go};

rules! {
    /// Each data key could be a file's name, and is not in both `data` and `binaryData`.
    ///
    /// A Pod that mounts the resource gets one file for each key. The API server therefore refuses any
    /// other key, and Kruise could not create the copies.
    ///
    /// ```diff
    ///  kind: ResourceDistribution
    ///  spec:
    ///    resource:
    ///      data:
    /// -      conf/app.ini: "debug = false"
    /// +      app.ini: "debug = false"
    /// ```
    DATA_KEY = "kruise/data-key";

    /// Each value is text, or base64 where the field holds bytes.
    ///
    /// The API server cannot decode any other value. A Secret's `data` and a ConfigMap's `binaryData`
    /// hold base64. To give a Secret plain text, use `stringData`.
    ///
    /// ```diff
    ///  kind: ResourceDistribution
    ///  spec:
    ///    resource:
    ///      kind: Secret
    /// -    data:
    /// +    stringData:
    ///        username: shop-admin
    /// ```
    DATA_VALUE = "kruise/data-value";

    /// The decoded values add up to at most 1 MiB.
    ///
    /// The API server refuses a larger Secret or ConfigMap, so Kruise could not create the copies.
    /// Split the values over several distributions. The example writes its bytes as a list of numbers.
    ///
    /// ```diff
    ///  kind: ResourceDistribution
    ///  spec:
    ///    resource:
    ///      binaryData:
    ///        blob: [0]
    /// ---- # spec.resource.binaryData.blob has 1048577 such entries
    /// +--- # spec.resource.binaryData.blob has 1024 such entries
    /// ```
    DATA_SIZE = "kruise/data-size";

    /// A Secret has the keys that its `type` needs.
    ///
    /// The API server refuses a Secret of a built-in type that lacks what its readers expect, such as
    /// a certificate without its key. A Secret of type `Opaque` may hold any keys.
    ///
    /// ```diff
    ///  kind: ResourceDistribution
    ///  spec:
    ///    resource:
    ///      kind: Secret
    ///      type: kubernetes.io/tls
    ///      stringData:
    ///        tls.crt: the certificate
    /// +      tls.key: its private key
    /// ```
    SECRET_TYPE = "kruise/secret-type";
}

const MAX_BYTES: usize = 1 << 20;
const DATA: Path = Path::new("spec.resource.data");
const SERVICE_ACCOUNT: &str = "kubernetes.io/service-account.name";

/// Go insists on padding, but not on the unused bits being zero.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// The value under each key. It is `None` if it could not be decoded; a finding already says so.
type Values<'a> = BTreeMap<&'a str, Option<Cow<'a, [u8]>>>;

/// What the API server would store. It has no `Debug`, so that it cannot reach a message.
#[derive(PartialEq)]
pub(super) struct Contents<'a> {
    data: Values<'a>,
    binary_data: Values<'a>,
}

#[derive(Clone, Copy)]
enum Encoding {
    Text,
    Bytes,
}

pub(super) fn of_config_map<'a>(config_map: Json<'a>, findings: &mut Findings) -> Contents<'a> {
    let (mut data, mut binary_data) = (Values::new(), Values::new());
    decode(config_map, "data", Encoding::Text, &mut data, findings);
    decode(config_map, "binaryData", Encoding::Bytes, &mut binary_data, findings);
    check_keys(&data, &DATA, findings);
    check_keys(&binary_data, &RESOURCE.field("binaryData"), findings);
    for key in data.keys().filter(|key| binary_data.contains_key(*key)) {
        findings
            .duplicate(&DATA_KEY, &DATA.key(key), "the key is in `binaryData` too")
            .help("keep it in one of the two");
    }
    check_size(size(&data) + size(&binary_data), &RESOURCE, findings);
    Contents { data, binary_data }
}

/// The API server lays `stringData` over `data` before it validates, and reports under `data`.
pub(super) fn of_secret<'a>(
    secret: Json<'a>,
    secret_type: &str,
    meta: &Metadata,
    findings: &mut Findings,
) -> Contents<'a> {
    let mut data = Values::new();
    decode(secret, "data", Encoding::Bytes, &mut data, findings);
    decode(secret, "stringData", Encoding::Text, &mut data, findings);
    check_keys(&data, &DATA, findings);
    check_size(size(&data), &DATA, findings);
    check_type(secret_type, meta, &data, findings);
    Contents { data, binary_data: Values::new() }
}

fn decode<'a>(
    resource: Json<'a>,
    field: &str,
    encoding: Encoding,
    into: &mut Values<'a>,
    findings: &mut Findings,
) {
    for (key, value) in resource.get(field).members() {
        let (decoded, fault, help) = match encoding {
            Encoding::Text => (text(value), "the value is not a string", "put it in quotes"),
            Encoding::Bytes => (
                bytes(value),
                "the value is not base64",
                "encode it with the standard alphabet and padding, without spaces",
            ),
        };
        if decoded.is_none() {
            findings.invalid(&DATA_VALUE, &RESOURCE.field(field).key(key), fault).help(help);
        }
        into.insert(key, decoded);
    }
}

fn text(value: Json<'_>) -> Option<Cow<'_, [u8]>> {
    (value.is_absent() || value.as_text().is_some()).then(|| value.text().as_bytes().into())
}

/// Go reads `[]byte` from base64, skipping line breaks, or from a list of numbers.
fn bytes(value: Json<'_>) -> Option<Cow<'_, [u8]>> {
    if value.is_list() {
        let byte = |item: Json| if item.is_absent() { Some(0) } else { u8::try_from(item.int()?).ok() };
        return value.items().map(byte).collect();
    }
    let mut encoded = text(value)?;
    if encoded.contains(&b'\n') || encoded.contains(&b'\r') {
        encoded.to_mut().retain(|byte| !matches!(byte, b'\n' | b'\r'));
    }
    BASE64.decode(encoded).ok().map(Cow::Owned)
}

fn check_keys(values: &Values, at: &Path, findings: &mut Findings) {
    let is_data_key = |key: &str| {
        (1..=names::MAX_SUBDOMAIN_BYTES).contains(&key.len())
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
            && key != "."
            && !key.starts_with("..")
    };
    for key in values.keys().filter(|key| !is_data_key(key)) {
        findings.invalid(&DATA_KEY, &at.key(key), "the key cannot be a file's name").help(
            "use 1 to 253 letters, digits, `-`, `_` and `.`, other than `.` and not starting with `..`",
        );
    }
}

fn size(values: &Values) -> usize {
    values.values().flatten().map(|value| value.len()).sum()
}

fn check_size(bytes: usize, at: &Path, findings: &mut Findings) {
    if bytes > MAX_BYTES {
        findings
            .invalid(
                &DATA_SIZE,
                at,
                format_args!("the values take {bytes} bytes, over the limit of {MAX_BYTES}"),
            )
            .help("split them over several resources");
    }
}

fn check_type(secret_type: &str, meta: &Metadata, data: &Values, findings: &mut Findings) {
    let mut missing = |at: &Path, what: &str| {
        findings
            .required(&SECRET_TYPE, at, format_args!("a Secret of type `{secret_type}` needs {what}"))
            .help("add it, or use type `Opaque`");
    };
    match secret_type.strip_prefix("kubernetes.io/").unwrap_or_default() {
        format @ ("dockerconfigjson" | "dockercfg") => {
            let key = format!(".{format}");
            match data.get(key.as_str()) {
                None => missing(&DATA.key(&key), "this key"),
                Some(Some(value)) if !go::decodes_as_object(value) => findings
                    .invalid(&SECRET_TYPE, &DATA.key(&key), "the value is not one JSON object")
                    .help("make it with `kubectl create secret docker-registry`"),
                Some(_) => {}
            }
        }
        "basic-auth" if !data.contains_key("username") && !data.contains_key("password") => {
            missing(&DATA.key("username"), "this key or `password`");
            missing(&DATA.key("password"), "this key or `username`");
        }
        "ssh-auth"
            if data
                .get("ssh-privatekey")
                .is_none_or(|value| value.as_deref().is_some_and(<[u8]>::is_empty)) =>
        {
            missing(&DATA.key("ssh-privatekey"), "a value for this key");
        }
        "tls" => {
            for key in ["tls.crt", "tls.key"].into_iter().filter(|key| !data.contains_key(key)) {
                missing(&DATA.key(key), "this key");
            }
        }
        "service-account-token"
            if meta.annotations.get(SERVICE_ACCOUNT).is_none_or(|name| name.is_empty()) =>
        {
            missing(&RESOURCE_METADATA.field("annotations").key(SERVICE_ACCOUNT), "this annotation");
        }
        _ => {}
    }
}
