//! The keys and values of a Secret or a ConfigMap.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::resource::{AT, META};
use super::{DATA_KEY, DATA_SIZE, DATA_VALUE, SECRET_TYPE};
use crate::kube::{ObjectMeta, names};
use crate::{Findings, Json, Path, go};

const MAX_BYTES: usize = 1 << 20;
const DATA: Path = Path::new("spec.resource.data");
const SERVICE_ACCOUNT: &str = "kubernetes.io/service-account.name";

/// Go insists on padding, but not on the unused bits being zero.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// The value under each key. `None` could not be decoded, and has been reported.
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
    check_keys(&binary_data, &AT.field("binaryData"), findings);
    for key in data.keys().filter(|key| binary_data.contains_key(*key)) {
        findings
            .duplicate(&DATA_KEY, &DATA.key(key), "the key is in `binaryData` too")
            .help("keep it in one of the two");
    }
    check_size(size(&data) + size(&binary_data), &AT, findings);
    Contents { data, binary_data }
}

/// The API server lays `stringData` over `data` before it validates, and reports under `data`.
pub(super) fn of_secret<'a>(secret: Json<'a>, findings: &mut Findings) -> Contents<'a> {
    let mut data = Values::new();
    decode(secret, "data", Encoding::Bytes, &mut data, findings);
    decode(secret, "stringData", Encoding::Text, &mut data, findings);
    check_keys(&data, &DATA, findings);
    check_size(size(&data), &DATA, findings);
    check_type(secret, &data, findings);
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
            findings.invalid(&DATA_VALUE, &AT.field(field).key(key), fault).help(help);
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

fn check_type(secret: Json, data: &Values, findings: &mut Findings) {
    let kind = secret.get("type").text();
    let mut missing = |at: &Path, what: &str| {
        findings
            .required(&SECRET_TYPE, at, format_args!("a Secret of type `{kind}` needs {what}"))
            .help("add it, or use type `Opaque`");
    };
    match kind.strip_prefix("kubernetes.io/").unwrap_or_default() {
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
        "service-account-token" if ObjectMeta::of(secret).annotations().get(SERVICE_ACCOUNT).is_empty() => {
            missing(&META.field("annotations").key(SERVICE_ACCOUNT), "this annotation");
        }
        _ => {}
    }
}
