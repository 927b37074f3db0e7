//! Knative's annotations, most of which have several spellings.

use super::metadata::Metadata;

pub(super) const CREATOR: &str = "serving.knative.dev/creator";
pub(super) const LAST_MODIFIER: &str = "serving.knative.dev/lastModifier";

pub(super) const INGRESS_CLASS: Annotation = Annotation {
    key: "networking.knative.dev/ingress.class",
    aliases: &["networking.knative.dev/ingress-class"],
};
pub(super) const CERTIFICATE_CLASS: Annotation = Annotation {
    key: "networking.knative.dev/certificate.class",
    aliases: &["networking.knative.dev/certificate-class"],
};
pub(super) const HTTP_PROTOCOL: Annotation = Annotation {
    key: "networking.knative.dev/httpOption",
    aliases: &["networking.knative.dev/http-protocol"],
};
pub(super) const TLS_OPT_OUT: Annotation = Annotation {
    key: "networking.knative.dev/disableAutoTLS",
    aliases: &[
        "networking.knative.dev/disable-auto-tls",
        "networking.knative.dev/disable-external-domain-tls",
    ],
};
pub(super) const ROLLOUT_DURATION: Annotation = Annotation {
    key: "serving.knative.dev/rollout-duration",
    aliases: &["serving.knative.dev/rolloutDuration"],
};

/// The first spelling that is present wins, even if it is empty.
pub(super) struct Annotation {
    pub(super) key: &'static str,
    aliases: &'static [&'static str],
}

impl Annotation {
    pub(super) fn is_spelt(&self, key: &str) -> bool {
        self.key == key || self.aliases.contains(&key)
    }

    /// The key that wins and its value, which may be empty.
    pub(super) fn written_on<'a>(&self, metadata: &Metadata<'a>) -> Option<(&'static str, &'a str)> {
        let mut keys = std::iter::once(&self.key).chain(self.aliases);
        keys.find_map(|key| Some((*key, *metadata.annotations.get(key)?)))
    }

    /// The key that wins and its value. An empty value counts as unset.
    pub(super) fn on<'a>(&self, metadata: &Metadata<'a>) -> Option<(&'static str, &'a str)> {
        self.written_on(metadata).filter(|(_, value)| !value.is_empty())
    }

    pub(super) fn value_on<'a>(&self, metadata: &Metadata<'a>) -> Option<&'a str> {
        self.on(metadata).map(|(_, value)| value)
    }
}
