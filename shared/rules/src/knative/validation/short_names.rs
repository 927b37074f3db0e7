//! Knative must be able to make a core Service of each short name.

use super::stored::Stored;
use crate::knative::change::Change;
use crate::knative::config_map::Lack;
use crate::knative::metadata::{NAME_AT, Owner};
use crate::knative::placeholder::{CORE_SERVICE, Origin, tag_template};
use crate::knative::route_settings::RouteSettings;
use crate::knative::target::{TRAFFIC_AT, targets_of};
use crate::kube::{ObjectMeta, names};
use crate::rule::rules;
use crate::{Findings, Lookups, Path, Severity, kinds};

rules! {
    /// The tag template makes a DNS label of each tag.
    ///
    /// Knative makes a core Service for each tag, by default named `<tag>-<name>`. If that name is not a
    /// DNS label, usually because it has more than 63 characters, the route is admitted but never becomes
    /// ready. If the files do not hold `config-network`, the command line assumes the default, and only warns.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata: {name: customer-notification-preferences}
    ///  spec:
    ///    traffic:
    /// -    - {configurationName: web, percent: 100, tag: feature-new-unsubscribe-landing-page}
    /// +    - {configurationName: web, percent: 100, tag: unsubscribe}
    ///  --- # settings
    ///  configNetwork: {}
    /// ```
    SHORT_NAME = "knative/short-name";

    /// No other core Service has the name of the route, or of one of its tags.
    ///
    /// Knative makes a core Service of each of these names, and does not take over one that exists. The
    /// route would never become ready. This often happens when a Deployment is moved to Knative and its old
    /// Service is left behind. `onNameTaken` decides whether this rejects.
    ///
    /// ```diff
    ///  kind: Route
    ///  metadata:
    /// -  name: web
    /// +  name: web-serverless
    ///  ---
    ///  apiVersion: v1
    ///  kind: Service
    ///  metadata: {name: web}
    /// ```
    NAME_TAKEN = "knative/name-taken";
}

pub(super) struct ShortNames<'r> {
    pub(super) change: &'r Change<'r>,
    pub(super) on_taken: Severity,
}

impl ShortNames<'_> {
    pub(super) fn check(&self, settings: &RouteSettings, lookups: &mut Lookups, findings: &mut Findings) {
        if self.change.name().is_empty() {
            return;
        }
        if self.change.old.is_none() {
            self.check_free(self.change.name(), &NAME_AT, lookups, findings);
        }
        self.check_new_tags(settings, lookups, findings);
    }

    fn check_new_tags(&self, settings: &RouteSettings, lookups: &mut Lookups, findings: &mut Findings) {
        let stored = Stored::of(self.change, |target| target.tag);
        let tags = targets_of(&self.change.new).map(|target| target.tag).enumerate();
        let mut tags = tags.filter(|(_, tag)| stored.is_new(tag)).peekable();
        let Some(&(first, _)) = tags.peek() else { return };
        let network = match settings.network_or_lack(lookups, findings) {
            Ok(network) => network,
            Err(Lack::Unseen) => return self.check_with_default_template(tags, findings),
            Err(Lack::Fault) => return,
        };
        let Some(template) = tag_template(&network, self.change.name(), Origin::Tag(first), findings) else {
            return;
        };
        for (index, tag) in tags {
            let (name, entry) = (template.fill(tag), TRAFFIC_AT.index(index));
            let at = entry.field("tag");
            if names::is_dns_label(&name) {
                self.check_free(&name, &at, lookups, findings);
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

    /// Few clusters change `tag-template`, so a name that is too long under the default is worth a warning.
    fn check_with_default_template<'t>(
        &self,
        tags: impl Iterator<Item = (usize, &'t str)>,
        findings: &mut Findings,
    ) {
        for (index, tag) in tags {
            let name = [tag, self.change.name()].join("-");
            if !names::is_dns_label(&name) {
                findings
                    .risky(
                        &SHORT_NAME,
                        &TRAFFIC_AT.index(index).field("tag"),
                        format_args!("with the default `tag-template`, the tag needs a core Service named `{name}`, which is not a DNS label, so the route would never become ready"),
                    )
                    .help("shorten the tag or the name to 62 characters in all, or pass your `config-network` with `--context`");
            }
        }
    }

    fn check_free(&self, name: &str, at: &Path, lookups: &mut Lookups, findings: &mut Findings) {
        let Some(holder) = lookups.get(&CORE_SERVICE, self.change.namespace, name, at, findings).found()
        else {
            return;
        };
        // Owners are compared by name: files have no uid, and a route that is made again gets its names back.
        let is_own = Owner::controller_of(holder, &kinds::KNATIVE_ROUTE)
            .is_some_and(|route| route.name == self.change.name());
        if !is_own && !ObjectMeta::of(holder).is_being_deleted() {
            findings
            .duplicate(
                &NAME_TAKEN,
                at,
                format_args!("core Service `{name}` exists and is not this route's, so the route would never become ready"),
            )
            .severity(self.on_taken)
            .help("choose another name, or delete that Service");
        }
    }
}
