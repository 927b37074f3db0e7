//! The syntax of an image reference, as Knative parses it before resolving the tag.

use crate::kube::pod::Container;
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// Each image is a reference of the form `[registry/]repository[:tag][@sha256:digest]`.
    ///
    /// Knative resolves the tag to a digest, and refuses an image that it cannot parse. A repository has no
    /// capitals, and a tag has no `+` or `/`. A URL gets past Knative's webhook, but can never be pulled.
    ///
    /// ```diff
    ///  apiVersion: serving.knative.dev/v1
    ///  kind: Service
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    /// -        - image: registry.example.com/Shop/web:1.4
    /// +        - image: registry.example.com/shop/web:1.4
    /// ```
    IMAGE = "knative/image";
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Url,
    Registry,
    Repository,
    Tag,
    Digest,
}

pub(super) fn check(container: &Container, at: &Path, findings: &mut Findings) {
    // The Pod rules report an image that is missing or has white space around it.
    let image = container.spec.image.as_deref().filter(|image| !image.is_empty() && image.trim() == *image);
    // The image is not quoted, since a malformed one may hold a registry's password.
    let (message, help) = match image.and_then(fault_in) {
        None => return,
        Some(Fault::Url) => ("it is a URL, not an image reference", "remove the scheme and its `://`"),
        Some(Fault::Registry) => {
            ("the registry is malformed", "write a host name, with an optional port number")
        }
        Some(Fault::Repository) => {
            ("the repository is malformed", "use 2 to 255 of `a-z`, `0-9`, `_`, `.`, `/` and `-`")
        }
        Some(Fault::Tag) => ("the tag is malformed", "use at most 128 letters, digits, `_`, `.` and `-`"),
        Some(Fault::Digest) => {
            ("the digest is malformed", "write `@sha256:` and 64 lower-case hexadecimal digits")
        }
    };
    findings.invalid(&IMAGE, &at.field("image"), message).help(help);
}

fn fault_in(image: &str) -> Option<Fault> {
    let (name, digest) = image.split_once('@').map_or((image, None), |(name, digest)| (name, Some(digest)));
    let (name, tag) = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((name, ""));
    let (registry, repository) =
        name.split_once('/').filter(|(first, _)| first.contains(['.', ':'])).unwrap_or(("", name));
    let is_repository_byte = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'/' | b'-');
    let is_tag_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    if matches!(registry, "http:" | "https:" | "docker:") && repository.starts_with('/') {
        Some(Fault::Url)
    } else if !is_authority(registry) {
        Some(Fault::Registry)
    } else if !(2..=255).contains(&repository.len()) || !repository.bytes().all(is_repository_byte) {
        Some(Fault::Repository)
    } else if tag.len() > 128 || !tag.bytes().all(is_tag_byte) {
        Some(Fault::Tag)
    } else if digest.is_some_and(|digest| !is_digest(digest)) {
        Some(Fault::Digest)
    } else {
        None
    }
}

/// A host and port as Go's `url.Parse` takes them. The port may be empty, which lets `ko://` names pass.
fn is_authority(text: &str) -> bool {
    let is_host_byte = |byte: u8| {
        byte.is_ascii_alphanumeric() || !byte.is_ascii() || br#"-_.~!$&'()*+,;=:[]<>""#.contains(&byte)
    };
    let port = text.rsplit_once(':').map(|(_, port)| port).filter(|_| !text.ends_with(']'));
    text.bytes().all(is_host_byte) && port.unwrap_or_default().bytes().all(|byte| byte.is_ascii_digit())
}

fn is_digest(text: &str) -> bool {
    let is_hex = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    text.strip_prefix("sha256:").is_some_and(|hex| hex.len() == 64 && hex.bytes().all(is_hex))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::shortest("ab", None)]
    #[case::one_letter("a", Some(Fault::Repository))]
    #[case::longest(&"a".repeat(255), None)]
    #[case::too_long(&"a".repeat(256), Some(Fault::Repository))]
    #[case::capitals_in_the_registry("Example.com:5000/web:V1", None)]
    #[case::capitals_in_the_repository("Shop/web", Some(Fault::Repository))]
    #[case::ipv6("[::1]:5000/web", None)]
    #[case::port_is_a_word("example.com:shop/web", Some(Fault::Registry))]
    #[case::ko("ko://example.com/cmd/web", None)]
    #[case::url("https://example.com/web", Some(Fault::Url))]
    #[case::longest_tag(&format!("web:{}", "a".repeat(128)), None)]
    #[case::tag_too_long(&format!("web:{}", "a".repeat(129)), Some(Fault::Tag))]
    #[case::build_metadata("web:1.4+7", Some(Fault::Tag))]
    #[case::tag_and_digest(&format!("web:1@sha256:{}", "a".repeat(64)), None)]
    #[case::short_digest(&format!("web@sha256:{}", "a".repeat(63)), Some(Fault::Digest))]
    fn references(#[case] image: &str, #[case] expected: Option<Fault>) {
        assert_eq!(fault_in(image), expected);
    }
}
