//! Kruise writes the copies with its own rights, so the author's must be checked here or nowhere.

use super::distribution::Distribution;
use super::resource::Resource;
use super::targets::INCLUDED;
use crate::cluster::Access;
use crate::rule::{NOT_CHECKED, rules};
use crate::{Findings, Lookups, Operation, Request};

rules! {
    /// Under `requireAuthorPermission`, the author may write the copies in every target namespace.
    ///
    /// Kruise writes the copies with its own rights. Without this rule, whoever may create a distribution
    /// can put a Secret or a ConfigMap into any namespace. `allNamespaces` and a selector need the right
    /// cluster-wide. In the example, the author may not write ConfigMaps in kube-system.
    ///
    /// ```diff
    ///  kind: ResourceDistribution
    ///  spec:
    ///    targets:
    /// -    includedNamespaces: {list: [{name: kube-system}]}
    /// +    includedNamespaces: {list: []}
    ///  --- # settings
    ///  requireAuthorPermission: true
    /// ```
    AUTHOR_PERMISSION = "kruise/author-permission";
}

/// The most namespaces to ask about one by one. Each takes a round trip, for each of two verbs.
const MAX_NAMESPACES: usize = 50;

/// Requires that the sender could have written the copies that this request causes.
pub fn check_author(
    request: &Request,
    (new, old): (&Distribution, Option<&Distribution>),
    resource: &Resource,
    lookups: &mut Lookups,
    findings: &mut Findings,
) {
    let (verbs, already_served): (&[&str], _) = match old.filter(|old| new.has_same_resource(old)) {
        Some(old) if old.targets == new.targets => return,
        Some(old) => (&["create"], Some(&old.targets)),
        None if request.operation == Operation::Update => (&["create", "update"], None),
        None => (&["create"], None),
    };
    let wide_fields = new.targets.wide_fields();
    let namespaces = new.targets.included_beyond(already_served);
    if wide_fields.is_empty() && namespaces.is_empty() {
        return;
    }
    let at = wide_fields.first().unwrap_or(&INCLUDED);
    let (user, resource) = (request.username(), resource.kind.plural());
    if user.is_empty() {
        return findings
            .not_checked(&NOT_CHECKED, at, "the request names no user, so nobody's permissions were checked")
            .help("they are checked when the object is applied");
    }

    let groups: Vec<_> = request.groups().collect();
    for verb in verbs {
        let mut may = |namespace, findings: &mut Findings| {
            lookups.can_i(&Access { user, groups: &groups, verb, resource, namespace }, at, findings)
        };
        let deny = |at, place: std::fmt::Arguments, help: &str, findings: &mut Findings| {
            findings
                .forbidden(&AUTHOR_PERMISSION, at, format_args!("`{user}` may not {verb} {resource} {place}"))
                .code(403)
                .help(help);
        };
        match may("", findings) {
            None => return,
            Some(true) => {}
            Some(false) if !wide_fields.is_empty() => {
                for at in &wide_fields {
                    deny(
                        at,
                        format_args!("in every namespace"),
                        "name the namespaces instead, or get the right cluster-wide",
                        findings,
                    );
                }
            }
            Some(false) if namespaces.len() > MAX_NAMESPACES => deny(
                at,
                format_args!(
                    "cluster-wide, and {} namespaces are more than the {MAX_NAMESPACES} that are asked about one by one",
                    namespaces.len()
                ),
                "split the distribution, or get the right cluster-wide",
                findings,
            ),
            Some(false) => {
                for namespace in &namespaces {
                    if may(namespace, findings) == Some(false) {
                        deny(
                            at,
                            format_args!("in namespace `{namespace}`"),
                            "drop that namespace, or get the right there",
                            findings,
                        );
                    }
                }
            }
        }
    }
}
