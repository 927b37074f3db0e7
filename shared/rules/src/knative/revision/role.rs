//! What a container is for.

use crate::kube::pod::{Container, Pod};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It gets the requests. It is the only container, or else the one with a port.
    Serving,
    Sidecar,
    Init,
}

impl Role {
    pub(super) fn of(container: &Container, pod: &Pod) -> Self {
        if container.is_init {
            Self::Init
        } else if pod.containers.len() == 1 || !container.json.get("ports").is_empty() {
            Self::Serving
        } else {
            Self::Sidecar
        }
    }
}
