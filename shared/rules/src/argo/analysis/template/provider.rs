//! Where a metric's measurements come from.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::argo::analysis::placeholders::holds_placeholder;
use crate::argo::analysis::schedule::DURATION_HELP;
use crate::go::parse_duration;
use crate::json::{AnyObject, Part};
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// A metric has exactly one provider.
    ///
    /// The controller checks this only when a run starts, and then aborts the release. The API server may drop a
    /// misspelt provider without a word, which leaves none. Each entry of `plugin` counts as one.
    ///
    /// ```diff
    ///  kind: AnalysisTemplate
    ///  spec:
    ///    metrics:
    ///      - name: errors
    ///        provider:
    /// -        newrelic: {query: "FROM TransactionError SELECT count(*)"}
    /// +        newRelic: {query: "FROM TransactionError SELECT count(*)"}
    /// ```
    PROVIDER = "argo/metric-provider";

    /// A provider's addresses and durations are well formed, and its fields fit together.
    ///
    /// Otherwise every measurement ends in an error, and the release is aborted. This covers Prometheus, Datadog
    /// and web requests, and the `interval` of CloudWatch and SkyWalking. A `jsonPath` without braces is a
    /// warning, because the result is then that text itself.
    ///
    /// ```diff
    ///  kind: AnalysisTemplate
    ///  spec:
    ///    metrics:
    ///      - name: errors
    ///        provider:
    ///          datadog:
    /// +          apiVersion: v2
    ///            queries: {errors: "sum:web.errors{*}", hits: "sum:web.hits{*}"}
    ///            formula: errors / hits
    /// ```
    FIELDS = "argo/provider-fields";
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Provider<'a> {
    #[serde(borrow)]
    prometheus: Option<Part<Prometheus<'a>>>,
    datadog: Option<Part<Datadog<'a>>>,
    web: Option<Part<Web<'a>>>,
    cloud_watch: Option<Part<Windowed<'a>>>,
    skywalking: Option<Part<Windowed<'a>>>,
    job: Option<AnyObject>,
    graphite: Option<AnyObject>,
    influxdb: Option<AnyObject>,
    kayenta: Option<AnyObject>,
    new_relic: Option<AnyObject>,
    wavefront: Option<AnyObject>,
    plugin: BTreeMap<&'a str, Option<IgnoredAny>>,
}

impl Provider<'_> {
    fn count(&self) -> usize {
        let are_set = [
            self.prometheus.is_some(),
            self.datadog.is_some(),
            self.web.is_some(),
            self.cloud_watch.is_some(),
            self.skywalking.is_some(),
        ];
        let others = [self.job, self.graphite, self.influxdb, self.kayenta, self.new_relic, self.wavefront];
        are_set.into_iter().filter(|is_set| *is_set).count()
            + others.iter().flatten().count()
            + self.plugin.len()
    }
}

pub(super) fn check(metric: Json, metric_at: &Path, findings: &mut Findings) {
    let at = &metric_at.field("provider");
    let Some(provider) = metric.get("provider").decode::<Provider>(at, findings) else { return };
    match provider.count() {
        0 => findings.required(&PROVIDER, at, "it holds no provider that the controller knows").help(
            "set one of `cloudWatch`, `datadog`, `graphite`, `influxdb`, `job`, `kayenta`, `newRelic`, \
             `prometheus`, `skywalking`, `wavefront` and `web`, or an entry of `plugin`",
        ),
        1 => {}
        count => findings
            .invalid(&PROVIDER, at, format_args!("it holds {count} providers"))
            .help("give each provider a metric of its own"),
    }

    if let Some(prometheus) = provider.prometheus.as_ref().and_then(Part::readable) {
        prometheus.check(&mut Fields { at: &at.field("prometheus"), findings });
    }
    if let Some(datadog) = provider.datadog.as_ref().and_then(Part::readable) {
        datadog.check(&mut Fields { at: &at.field("datadog"), findings });
    }
    if let Some(web) = provider.web.as_ref().and_then(Part::readable) {
        web.check(&mut Fields { at: &at.field("web"), findings });
    }
    for (name, windowed) in [("cloudWatch", &provider.cloud_watch), ("skywalking", &provider.skywalking)] {
        if let Some(Windowed { interval }) = windowed.as_ref().and_then(Part::readable) {
            Fields { at: &at.field(name), findings }.check_duration("interval", interval);
        }
    }
}

/// Reports on the fields of one provider.
struct Fields<'f> {
    at: &'f Path<'f>,
    findings: &'f mut Findings,
}

impl Fields<'_> {
    fn refuse(&mut self, field: &str, message: &str, help: &str) {
        self.findings.invalid(&FIELDS, &self.at.field(field), message).help(help);
    }

    fn check_duration(&mut self, field: &str, text: &str) {
        if is_literal(text) && parse_duration(text).is_none() {
            self.refuse(field, "it is not a duration", DURATION_HELP);
        }
    }

    fn check_url(&mut self, field: &str, text: &str) {
        let is_http = |scheme: &str| ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known));
        let is_url = text.split_once("://").is_some_and(|(scheme, rest)| is_http(scheme) && !rest.is_empty());
        if is_literal(text) && !is_url {
            self.refuse(
                field,
                "it is not an HTTP address",
                "start it with `http://` or `https://`, and a host",
            );
        }
    }

    fn check_authentication(&mut self, Authentication { oauth2 }: &Authentication) {
        if is_literal(oauth2.token_url) && (oauth2.client_id.is_empty() || oauth2.client_secret.is_empty()) {
            self.refuse(
                "authentication.oauth2",
                "it has a `tokenUrl` but not both credentials",
                "set `clientId` and `clientSecret`",
            );
        }
    }
}

/// Whether a field is set, and to a value that no argument changes.
fn is_literal(text: &str) -> bool {
    !text.is_empty() && !holds_placeholder(text)
}

/// A provider that looks back over an `interval` of its own.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Windowed<'a> {
    interval: &'a str,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Authentication<'a> {
    #[serde(borrow)]
    oauth2: OAuth2<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct OAuth2<'a> {
    token_url: &'a str,
    client_id: &'a str,
    client_secret: &'a str,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Prometheus<'a> {
    /// Without one, the controller takes it from its environment.
    address: &'a str,
    timeout: i64,
    range_query: RangeQuery<'a>,
    authentication: Authentication<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RangeQuery<'a> {
    step: &'a str,
}

impl Prometheus<'_> {
    fn check(&self, fields: &mut Fields) {
        fields.check_url("address", self.address);
        if self.timeout < 0 {
            fields.refuse("timeout", "it is negative", "give it in seconds, or remove it");
        }
        fields.check_duration("rangeQuery.step", self.range_query.step);
        fields.check_authentication(&self.authentication);
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Datadog<'a> {
    api_version: &'a str,
    interval: &'a str,
    request_timeout: &'a str,
    query: &'a str,
    queries: BTreeMap<&'a str, &'a str>,
    formula: &'a str,
    aggregator: &'a str,
}

impl Datadog<'_> {
    fn check(&self, fields: &mut Fields) {
        const ONLY_V2: &str = "only Datadog's API v2 takes it, and the default is v1";
        let is_v1 = matches!(self.api_version, "" | "v1");
        match self.queries.len() {
            0 if self.query.is_empty() => {
                fields.refuse("query", "there is no query", "set `query` or `queries`")
            }
            0 if is_literal(self.formula) => {
                fields.refuse(
                    "formula",
                    "it has no `queries` to combine",
                    "name the query in `queries`, or remove the formula",
                );
            }
            1.. if is_literal(self.query) => {
                fields.refuse("queries", "`query` is set too", "keep one of the two")
            }
            1.. if is_v1 => fields.refuse("queries", ONLY_V2, "set `apiVersion: v2`"),
            2.. if self.formula.is_empty() => {
                fields.refuse(
                    "formula",
                    "it is unset, though there are several `queries`",
                    "combine them in a formula",
                );
            }
            _ => {}
        }
        if is_v1 && is_literal(self.aggregator) {
            fields.refuse("aggregator", ONLY_V2, "set `apiVersion: v2`");
        }
        fields.check_duration("interval", self.interval);
        fields.check_duration("requestTimeout", self.request_timeout);
        if parse_duration(self.request_timeout).is_some_and(|nanoseconds| nanoseconds <= 0) {
            fields.refuse("requestTimeout", "it is not positive", "use a duration such as `30s`");
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Web<'a> {
    url: &'a str,
    method: &'a str,
    body: &'a str,
    json_body: Option<IgnoredAny>,
    json_path: &'a str,
    authentication: Authentication<'a>,
}

impl Web<'_> {
    fn check(&self, fields: &mut Fields) {
        fields.check_url("url", self.url);
        if is_literal(self.body) && self.json_body.is_some() {
            fields.refuse("jsonBody", "`body` is set too", "keep one of the two");
        }
        if (is_literal(self.body) || self.json_body.is_some()) && matches!(self.method, "" | "GET") {
            fields.refuse(
                "method",
                "the request has a body, but is a GET",
                "set `method` to `POST` or `PUT`",
            );
        }
        if !self.json_path.is_empty() && !self.json_path.contains('{') {
            fields
                .findings
                .risky(
                    &FIELDS,
                    &fields.at.field("jsonPath"),
                    "it has no braces, so the result is this text, whatever the response holds",
                )
                .help("write it like `{$.data.ok}`");
        }
        fields.check_authentication(&self.authentication);
    }
}
