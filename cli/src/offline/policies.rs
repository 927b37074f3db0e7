//! Which policies run, with what settings, and on which objects.

use anyhow::{Context, Result, anyhow, ensure};
use tidegate_catalog::admission::{Target, plural};
use tidegate_catalog::{Entry, MatchRule};
use tidegate_rules::kube::{NAME_LABEL, ObjectMeta, Selector, split_api_version};
use tidegate_rules::{Document, Json, Policy};

use crate::input::Object;
use crate::report::{Notice, NoticeKind};

/// It would repair what `webhook-safety` is there to find, so it runs only when asked for.
const HIDES_FINDINGS: &str = "webhook-remediation";
const KUBEWARDEN_NAMESPACE: &str = "kubewarden";

/// A policy as it is deployed.
pub(super) struct Active {
    pub(super) entry: Entry,
    pub(super) policy: Box<dyn Policy>,
    rules: Vec<MatchRule>,
    /// The `spec` of its ClusterAdmissionPolicy, if it has one.
    spec: Json<'static>,
}

/// Whether a policy's selectors let an object through.
pub(super) enum Selection {
    Selected,
    Left,
    /// It depends on the labels of a Namespace that is not among the manifests.
    Unknown,
}

/// The policies of the `--policies` manifests, or else the default ones, narrowed by name.
pub(super) fn choose(
    deployed: Option<&[Object]>,
    only: &[String],
    skip: &[String],
    notices: &mut Vec<Notice>,
) -> Result<Vec<Active>> {
    only.iter().chain(skip).try_for_each(|name| Entry::named(name).map(drop))?;
    let is_among = |names: &[String], entry: &Entry| names.iter().any(|name| name == entry.name);
    let mut policies = if let Some(manifests) = deployed {
        from_manifests(manifests, notices)?
    } else {
        let by_default =
            Entry::all()?.into_iter().filter(|entry| entry.name != HIDES_FINDINGS || is_among(only, entry));
        by_default.map(|entry| Active::new(entry, Json::ABSENT)).collect::<Result<_>>()?
    };
    for name in only {
        ensure!(
            policies.iter().any(|active| active.entry.name == name),
            "`--only {name}` is not among the `--policies`"
        );
    }
    policies.retain(|active| {
        (only.is_empty() || is_among(only, &active.entry)) && !is_among(skip, &active.entry)
    });
    Ok(policies)
}

fn from_manifests(manifests: &[Object], notices: &mut Vec<Notice>) -> Result<Vec<Active>> {
    let mut policies = Vec::new();
    for manifest in manifests
        .iter()
        .filter(|object| object.id.group == "policies.kubewarden.io" && object.id.kind != "PolicyServer")
    {
        // The few policy manifests are needed until the program ends.
        let document = Box::leak(Box::new(Document::parse(manifest.json.get().to_owned().leak())?));
        let spec = document.root().get("spec");
        let mut notice = |message: &str| {
            notices.push(Notice::at(NoticeKind::Info, manifest, format!("{}: {message}", manifest.id)))
        };
        let entry = Entry::named(module_name(spec.get("module").text()))
            .ok()
            .filter(|_| manifest.id.kind == "ClusterAdmissionPolicy");
        let Some(entry) = entry else {
            notice("not run, because it is not a ClusterAdmissionPolicy with a tidegate module");
            continue;
        };
        if !spec.get("matchConditions").is_empty() {
            notice("`matchConditions` are not evaluated, so the policy runs as if they held");
        }
        if !spec.at("namespaceSelector.matchLabels").is_empty()
            && !spec.get("allowInsideAdmissionControllerNamespace").is_true()
        {
            notice(
                "Kubewarden drops `namespaceSelector.matchLabels`, and so does this check; write `matchExpressions`",
            );
        }
        policies.push(
            Active::new(entry, spec).with_context(|| format!("{}: {}", manifest.origin(), manifest.id))?,
        );
    }
    ensure!(!policies.is_empty(), "`--policies` holds no ClusterAdmissionPolicy with a tidegate module");
    Ok(policies)
}

/// The policy that a URL such as `registry://host/path/name:tag@digest` or `file:///name.wasm` holds.
fn module_name(url: &str) -> &str {
    let last = url.rsplit('/').next().unwrap_or_default();
    last.split([':', '@']).next().unwrap_or_default().trim_end_matches(".wasm")
}

impl Active {
    fn new(entry: Entry, spec: Json<'static>) -> Result<Self> {
        let policy = entry
            .definition
            .with_settings(spec.get("settings"))
            .map_err(|fault| anyhow!("invalid settings: {fault}"))?;
        let rules = match spec.get("rules") {
            rules if rules.is_absent() => entry.metadata.rules.clone(),
            rules => serde_json::from_value(serde_json::to_value(rules)?).context("invalid rules")?,
        };
        Ok(Self { entry, policy, rules, spec })
    }

    /// Whether its rules match the object's kind for some write.
    pub(super) fn covers(&self, object: &Object) -> bool {
        self.matches(object, "CREATE") || self.matches(object, "UPDATE")
    }

    pub(super) fn matches(&self, object: &Object, operation: &str) -> bool {
        let (group, version) = split_api_version(&object.api_version);
        if !self.rules.iter().flat_map(|rule| &rule.api_groups).any(|listed| listed == group || listed == "*")
        {
            return false;
        }
        let resource = &plural(&object.id.kind);
        let target = Target {
            group,
            version,
            resource,
            subresource: "",
            operation,
            namespaced: !object.id.namespace.is_empty(),
        };
        self.rules.iter().any(|rule| rule.matches(&target))
    }

    /// Applies the selectors of the webhook that Kubewarden would generate. Either version of the
    /// object may satisfy the object selector.
    pub(super) fn selects<'a>(
        &self,
        versions: [Json; 2],
        namespace: &str,
        namespace_object: impl FnOnce() -> Option<Json<'a>>,
    ) -> Selection {
        let objects = Selector::read(self.spec.get("objectSelector"));
        if !versions
            .iter()
            .any(|object| object.is_present() && objects.selects(&|key| ObjectMeta::of(*object).label(key)))
        {
            return Selection::Left;
        }
        if namespace.is_empty() || self.spec.is_absent() {
            return Selection::Selected;
        }
        let namespaces = Selector::generated_for(self.spec, KUBEWARDEN_NAMESPACE);
        let known = namespace_object();
        let guessed = std::cell::Cell::new(false);
        let is_selected = namespaces.selects(&|key| {
            guessed.set(key != NAME_LABEL && known.is_none());
            if key == NAME_LABEL { Some(namespace) } else { ObjectMeta::of(known?).label(key) }
        });
        match (is_selected, guessed.get()) {
            (true, _) => Selection::Selected,
            (false, false) => Selection::Left,
            (false, true) => Selection::Unknown,
        }
    }
}
