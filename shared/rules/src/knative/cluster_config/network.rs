//! The ConfigMap `config-network`.

use super::data::{BOOLEAN, COUNT, Data, Key, Keys, WHOLE, is_one_of};
use super::ignored::check_switch;
use super::templates;
use super::yaml::MAPPING;
use crate::knative::form::{ANY_TEXT, Form};
use crate::knative::network::{
    DOMAIN_CLAIMS_KEYS, DOMAIN_TEMPLATE_KEYS, HTTP_PROTOCOL_KEYS, HttpProtocol, INGRESS_CLASS_KEYS,
    TAG_TEMPLATE_KEYS, TLS_KEYS,
};
use crate::rule::rules;

rules! {
    /// The default ingress class is a full class name, and matches the ingress that the operator installs.
    ///
    /// Each ingress serves only the routes of its own class, and the default is Istio's. With a class that no
    /// controller serves, every route stays at `IngressNotConfigured`. This is a warning, because an ingress
    /// may be installed in another way.
    ///
    /// ```diff
    ///  kind: KnativeServing
    ///  spec:
    ///    ingress:
    ///      kourier: {enabled: true}
    /// +  config:
    /// +    network: {ingress-class: kourier.ingress.networking.knative.dev}
    /// ```
    pub(super) DEFAULT_INGRESS_CLASS = "knative/default-ingress-class";
}

/// What follows the name of an ingress in its class.
pub(super) const CLASS_SUFFIX: &str = ".ingress.networking.knative.dev";

pub(super) const KEYS: &Keys = &[
    renamed(INGRESS_CLASS_KEYS, ANY_TEXT, ANY_TEXT),
    Key::new("certificate-class", ANY_TEXT).formerly("certificate.class", ANY_TEXT),
    renamed(DOMAIN_TEMPLATE_KEYS, ANY_TEXT, ANY_TEXT),
    renamed(TAG_TEMPLATE_KEYS, ANY_TEXT, ANY_TEXT),
    renamed(HTTP_PROTOCOL_KEYS, HTTP_PROTOCOL, ANY_TEXT),
    renamed(DOMAIN_CLAIMS_KEYS, BOOLEAN, BOOLEAN),
    Key::new("rollout-duration", Form { example: "380", ..COUNT }).formerly("rolloutDuration", WHOLE),
    Key::new("default-external-scheme", ANY_TEXT).formerly("defaultExternalScheme", ANY_TEXT),
    Key::new("external-domain-tls", ANY_TEXT),
    Key::new("auto-tls", ANY_TEXT).formerly("autoTLS", ANY_TEXT),
    Key::new("system-internal-tls", ENCRYPTION),
    Key::new("cluster-local-domain-tls", ENCRYPTION),
    Key::new("internal-encryption", BOOLEAN),
    Key::new("enable-mesh-pod-addressability", BOOLEAN),
    Key::new(MESH_MODE, ANY_TEXT),
    Key::new("namespace-wildcard-cert-selector", Form { example: "matchLabels: {tls: wildcard}", ..MAPPING }),
];

const MESH_MODE: &str = "mesh-compatibility-mode";

const fn renamed([name, older_name]: [&'static str; 2], form: Form, if_overridden: Form) -> Key {
    Key::new(name, form).formerly(older_name, if_overridden)
}

const HTTP_PROTOCOL: Form = Form {
    wanted: "`enabled`, `redirected` or `disabled`",
    example: "redirected",
    accepts: |text| text.is_empty() || HttpProtocol::parse(text).is_some(),
};

const ENCRYPTION: Form = Form {
    wanted: "`enabled` or `disabled`",
    example: "enabled",
    accepts: |text| is_one_of(&["", "enabled", "disabled"], text),
};

pub(super) fn check(data: &mut Data) {
    templates::check_domain(data, &DOMAIN_TEMPLATE_KEYS);
    templates::check_tag(data, &TAG_TEMPLATE_KEYS);
    check_switch(data, &TLS_KEYS, &["enabled", "disabled"]);
    check_switch(data, &[MESH_MODE], &["auto", "enabled", "disabled"]);
    if let Some((key, class)) = data.first_of(&INGRESS_CLASS_KEYS)
        && is_one_of(&["istio", "kourier", "contour", "gateway-api"], class)
    {
        data.findings
            .risky(
                &DEFAULT_INGRESS_CLASS,
                &data.at.key(key),
                format_args!("no ingress serves the class `{class}`"),
            )
            .help(format_args!("write `{}{CLASS_SUFFIX}`", class.to_ascii_lowercase()));
    }
}
