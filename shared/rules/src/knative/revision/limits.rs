//! The limits on requests, and the part of `config-defaults` that bounds them.

use std::fmt::Display;

use serde::Deserialize;

use super::in_force::InForce;
use crate::go::parse_bool;
use crate::json::Part;
use crate::knative::config_map::Content;
use crate::knative::metadata::TextMap;
use crate::rule::rules;
use crate::{Findings, Json, Path, Rule};

rules! {
    /// `timeoutSeconds` is not negative, and is within the cluster's limit.
    ///
    /// The limit is `max-revision-timeout-seconds` in `config-defaults`, which is 600 by default. If that
    /// ConfigMap is not found, `onMissingReference` decides whether a longer timeout rejects.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      spec:
    /// -      timeoutSeconds: 900
    /// +      timeoutSeconds: 600
    /// ```
    TIMEOUT = "knative/timeout";

    /// `containerConcurrency` is not negative, and is within the cluster's limits.
    ///
    /// `container-concurrency-max-limit` in `config-defaults` is 1000 by default. Zero means no limit, unless
    /// `allow-container-concurrency-zero` is false. If that ConfigMap is not found, `onMissingReference` decides
    /// whether a higher number rejects.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      spec:
    /// -      containerConcurrency: 5000
    /// +      containerConcurrency: 0
    /// ```
    CONCURRENCY = "knative/concurrency";
}

const MAX_TIMEOUT: &str = "max-revision-timeout-seconds";
const MAX_CONCURRENCY: &str = "container-concurrency-max-limit";
const ALLOW_ZERO: &str = "allow-container-concurrency-zero";

#[derive(Clone)]
pub(super) struct Limits {
    max_timeout: i64,
    max_concurrency: i64,
    allows_unlimited_concurrency: bool,
}

impl Content for Limits {
    const CONFIG_MAP: &'static str = "config-defaults";
    const SETTING: &'static str = "configDefaults";

    fn read(data: &TextMap) -> Result<Self, String> {
        let number = |key: &str, default: i64| match data.get(key) {
            None => Ok(default),
            Some(text) => text.parse().map_err(|_| format!("`{key}` is `{text}`, not a whole number")),
        };
        Ok(Self {
            max_timeout: number(MAX_TIMEOUT, 600)?,
            max_concurrency: number(MAX_CONCURRENCY, 1000)?,
            allows_unlimited_concurrency: match data.get(ALLOW_ZERO) {
                None => true,
                Some(text) => {
                    parse_bool(text).ok_or_else(|| format!("`{ALLOW_ZERO}` is `{text}`, not a boolean"))?
                }
            },
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Asked {
    timeout_seconds: Part<i64>,
    container_concurrency: Part<Option<i64>>,
}

/// `fetch` is called only if the template sets one of the two fields.
pub(super) fn check(
    spec: Json,
    at: &Path,
    fetch: impl FnOnce(&mut Findings) -> Option<InForce<Limits>>,
    findings: &mut Findings,
) {
    let Some(asked) = spec.decode::<Asked>(at, findings) else { return };
    let (timeout_at, concurrency_at) = (&at.field("timeoutSeconds"), &at.field("containerConcurrency"));
    // Knative replaces a timeout of 0 with its default.
    let timeout = asked.timeout_seconds.into_readable().filter(|seconds| *seconds != 0);
    let timeout = unless_negative(&TIMEOUT, timeout, timeout_at, findings);
    let concurrency = asked.container_concurrency.into_readable().flatten();
    let concurrency = unless_negative(&CONCURRENCY, concurrency, concurrency_at, findings);
    let Some(limits) = timeout.or(concurrency).and_then(|_| fetch(findings)) else { return };

    let mut refuse = |rule, at, message: &dyn Display, help: &str| {
        findings.invalid(rule, at, format_args!("{message} {limits}")).severity(limits.severity).help(help);
    };
    let bounded = [
        (&TIMEOUT, timeout_at, timeout, MAX_TIMEOUT, limits.content.max_timeout),
        (&CONCURRENCY, concurrency_at, concurrency, MAX_CONCURRENCY, limits.content.max_concurrency),
    ];
    for (rule, at, number, key, limit) in bounded {
        if let Some(number) = number.filter(|number| *number > limit) {
            let message = format_args!("{number} is above `{key}`, which is {limit}");
            refuse(rule, at, &message, "lower it, or raise that key in `config-defaults`");
        }
    }
    if concurrency == Some(0) && !limits.content.allows_unlimited_concurrency {
        let message = format_args!("0 means no limit, but `{ALLOW_ZERO}` is false");
        refuse(
            &CONCURRENCY,
            concurrency_at,
            &message,
            "write how many requests one container can serve at once",
        );
    }
}

fn unless_negative(
    rule: &'static Rule,
    number: Option<i64>,
    at: &Path,
    findings: &mut Findings,
) -> Option<i64> {
    let Some(negative @ ..0) = number else { return number };
    findings
        .invalid(rule, at, format_args!("{negative} is negative"))
        .help("write a positive number, or remove the field");
    None
}
