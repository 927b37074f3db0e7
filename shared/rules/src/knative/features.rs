//! The ConfigMap `config-features`.

use std::collections::BTreeMap;

use super::config_map::Content;
use super::metadata::TextMap;

/// Declares a constant for each flag, and the list of them all.
macro_rules! flags {
    ($($name:ident = $key:literal;)+) => {
        $(pub(super) const $name: &str = $key;)+
        /// Every key that Knative reads.
        pub(super) const FLAGS: &[&str] = &[$($name),+];
    };
}

flags! {
    ADD_CAPABILITIES = "kubernetes.containerspec-addcapabilities";
    AFFINITY = "kubernetes.podspec-affinity";
    AUTODETECT_HTTP2 = "autodetect-http2";
    CLAIM = "kubernetes.podspec-persistent-volume-claim";
    CLAIM_WRITE = "kubernetes.podspec-persistent-volume-write";
    CSI = "kubernetes.podspec-volumes-csi";
    DNS_CONFIG = "kubernetes.podspec-dnsconfig";
    DNS_POLICY = "kubernetes.podspec-dnspolicy";
    DOMAIN_MAPPING_DIRECT_ROUTE = "domainmapping-direct-route-traffic";
    EMPTY_DIR = "kubernetes.podspec-volumes-emptydir";
    EPHEMERAL = "kubernetes.podspec-volumes-ephemeral";
    FIELD_REF = "kubernetes.podspec-fieldref";
    HOST_ALIASES = "kubernetes.podspec-hostaliases";
    HOST_IPC = "kubernetes.podspec-hostipc";
    HOST_NETWORK = "kubernetes.podspec-hostnetwork";
    HOST_PATH = "kubernetes.podspec-volumes-hostpath";
    HOST_PID = "kubernetes.podspec-hostpid";
    IMAGE_VOLUME = "kubernetes.podspec-volumes-image";
    INIT_CONTAINERS = "kubernetes.podspec-init-containers";
    MOUNT_PROPAGATION = "kubernetes.podspec-volumes-mount-propagation";
    MULTI_CONTAINER = "multi-container";
    MULTI_CONTAINER_PROBING = "multi-container-probing";
    NODE_SELECTOR = "kubernetes.podspec-nodeselector";
    PRIORITY_CLASS = "kubernetes.podspec-priorityclassname";
    QUEUE_PROXY_POD_INFO = "queueproxy.mount-podinfo";
    QUEUE_PROXY_RESOURCES = "queueproxy.resource-defaults";
    RUNTIME_CLASS = "kubernetes.podspec-runtimeclassname";
    SCHEDULER = "kubernetes.podspec-schedulername";
    SECURE_POD_DEFAULTS = "secure-pod-defaults";
    SECURITY_CONTEXT = "kubernetes.podspec-securitycontext";
    SHARE_PROCESS_NAMESPACE = "kubernetes.podspec-shareprocessnamespace";
    TAG_HEADER_ROUTING = "tag-header-based-routing";
    TOLERATIONS = "kubernetes.podspec-tolerations";
    TOPOLOGY_SPREAD = "kubernetes.podspec-topologyspreadconstraints";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Disabled,
    /// Enough for some fields, but not for others.
    Allowed,
    Enabled,
}

impl State {
    /// Returns `None` for text that Knative ignores, which leaves the flag at its default.
    pub(super) fn parse(flag: &str, text: &str) -> Option<Self> {
        let allowed = if flag == SECURE_POD_DEFAULTS { "AllowRootBounded" } else { "allowed" };
        [("disabled", Self::Disabled), (allowed, Self::Allowed), ("enabled", Self::Enabled)]
            .into_iter()
            .find_map(|(name, state)| name.eq_ignore_ascii_case(text).then_some(state))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Features(BTreeMap<&'static str, State>);

impl Features {
    pub(super) fn state(&self, flag: &str) -> State {
        let default =
            if matches!(flag, MULTI_CONTAINER | EMPTY_DIR) { State::Enabled } else { State::Disabled };
        self.0.get(flag).copied().unwrap_or(default)
    }
}

impl Content for Features {
    const CONFIG_MAP: &'static str = "config-features";
    const SETTING: &'static str = "configFeatures";

    fn read(data: &TextMap) -> Result<Self, String> {
        Ok(Self(
            FLAGS.iter().filter_map(|flag| Some((*flag, State::parse(flag, data.get(flag)?)?))).collect(),
        ))
    }
}
