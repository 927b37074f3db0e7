//! Knative must be able to make a core Service of each short name.

use super::{Stored, Validation};
use crate::knative::placeholder::{CORE_SERVICE, Origin, tag_template};
use crate::knative::route::{Change, Kind, NAME_AT, TRAFFIC_AT};
use crate::knative::rules::{NAME_TAKEN, SHORT_NAME};
use crate::kube::{ObjectMeta, names};
use crate::{Findings, Lookups, Path};

pub(super) fn check(settings: &Validation, change: &Change, lookups: &mut Lookups, findings: &mut Findings) {
    if change.new.name.is_empty() {
        return;
    }
    if change.old.is_none() {
        check_free(settings, change, change.new.name, &NAME_AT, lookups, findings);
    }
    check_new_tags(settings, change, lookups, findings);
}

fn check_new_tags(settings: &Validation, change: &Change, lookups: &mut Lookups, findings: &mut Findings) {
    let stored = Stored::of(change, |target| target.tag);
    let tags = change.new.targets().map(|target| target.tag).enumerate();
    let mut tags = tags.filter(|(_, tag)| stored.is_new(tag)).peekable();
    let Some(&(first, _)) = tags.peek() else { return };
    let Some(network) = settings.config.network(lookups, findings) else { return };
    let Some(template) = tag_template(&network, change.new.name, Origin::Tag(first), findings) else {
        return;
    };
    for (index, tag) in tags {
        let (name, entry) = (template.fill(tag), TRAFFIC_AT.index(index));
        let at = entry.field("tag");
        if names::is_dns_label(&name) {
            check_free(settings, change, &name, &at, lookups, findings);
        } else {
            findings
                .invalid(
                    &SHORT_NAME,
                    &at,
                    format_args!("the tag needs a core Service named `{name}`, which is not a DNS label, so the route would never become ready"),
                )
                .help(format_args!("change the tag, the name or `tag-template`, and in the result {}", names::DNS_LABEL_HELP));
        }
    }
}

fn check_free(
    settings: &Validation,
    change: &Change,
    name: &str,
    at: &Path,
    lookups: &mut Lookups,
    findings: &mut Findings,
) {
    let Some(holder) = lookups.get(&CORE_SERVICE, change.namespace, name, at, findings).found() else {
        return;
    };
    let holder = ObjectMeta::of(holder);
    // By name, not by uid: files have none, and a route that is made again gets its names back.
    let is_own = holder
        .controller()
        .is_some_and(|owner| Kind::Route.is_kind_of(owner) && owner.get("name").text() == change.new.name);
    if !is_own && !holder.is_being_deleted() {
        findings
            .duplicate(
                &NAME_TAKEN,
                at,
                format_args!("core Service `{name}` exists and is not this route's, so the route would never become ready"),
            )
            .severity(settings.on_name_taken)
            .help("choose another name, or delete that Service");
    }
}
