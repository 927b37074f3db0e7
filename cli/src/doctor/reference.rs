//! The address of a module or an image in a registry.

use std::fmt::{self, Display};

/// The names that RFC 2606 reserves for examples.
const EXAMPLE_DOMAINS: [&str; 4] = ["example", "example.com", "example.net", "example.org"];
const CLUSTER_DOMAINS: [&str; 2] = ["svc", "cluster.local"];

/// `folder/name:tag@digest`, in which the folder starts with the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reference<'a> {
    pub(super) folder: &'a str,
    pub(super) name: &'a str,
    pub(super) tag: Option<&'a str>,
    pub(super) digest: Option<&'a str>,
}

impl<'a> Reference<'a> {
    pub(super) fn parse(text: &'a str) -> Self {
        let split =
            |text: &'a str, at| text.split_once(at).map_or((text, None), |(head, tail)| (head, Some(tail)));
        let (folder, last) = text.trim_start_matches("registry://").rsplit_once('/').unwrap_or(("", text));
        let (tagged, digest) = split(last, '@');
        let (name, tag) = split(tagged, ':');
        Self { folder, name: name.trim_end_matches(".wasm"), tag, digest }
    }

    /// A module may also be at an `https://` or `file://` URL.
    pub(super) fn is_in_a_registry(&self) -> bool {
        !self.folder.contains(":/")
    }

    /// With its port, as in `insecureSources`.
    pub(super) fn host(&self) -> &'a str {
        self.folder.split('/').next().unwrap_or_default()
    }

    pub(super) fn is_an_example(&self) -> bool {
        self.is_below(&EXAMPLE_DOMAINS)
    }

    /// Whether only the cluster's own DNS knows the host.
    pub(super) fn is_inside_the_cluster(&self) -> bool {
        self.is_below(&CLUSTER_DOMAINS)
    }

    fn is_below(&self, domains: &[&str]) -> bool {
        let host = self.host().split(':').next().unwrap_or_default();
        let host = format!(".{}", host.trim_end_matches('.').to_ascii_lowercase());
        domains.iter().any(|domain| host.ends_with(&format!(".{domain}")))
    }
}

/// Writes what a registry is asked for: a digest overrides a tag, and no tag means `latest`.
impl Display for Reference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { folder, name, tag, digest } = self;
        match digest {
            Some(digest) => write!(f, "{folder}/{name}@{digest}"),
            None => write!(f, "{folder}/{name}:{}", tag.unwrap_or("latest")),
        }
    }
}
