//! What a policy is: typed settings that judge a request.

use crate::{Cluster, Findings, InvalidSettings, Json, Patch, Request, Rule, Settings};

/// One concern, shipped as one module. The implementing type holds the settings.
pub trait Policy: Send + Sync {
    /// Reads the settings. Each one must be read on every call, since reading also declares it.
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings>
    where
        Self: Sized;

    /// Adds what it finds, and returns the edited object if it mutates. An error among the findings
    /// rejects the request and voids the edit.
    fn review<'a>(
        &self,
        request: &Request<'a>,
        cluster: &dyn Cluster,
        findings: &mut Findings,
    ) -> Option<Patch<'a>>;

    /// Whether it has any rule for this object. A policy that is sent a common kind for the sake of a few
    /// objects says so here, and the command line then does not count the others as checked.
    fn concerns(&self, _kind: &str, _namespace: &str, _name: &str) -> bool {
        true
    }

    /// Whether any of its rules has something to look at in a request that it was sent. An Ingress of
    /// another class gives the ALB rules nothing, for example, and the command line then does not count it as
    /// checked. No module has this method.
    #[cfg(not(target_family = "wasm"))]
    fn applies_to(&self, _request: &Request) -> bool {
        true
    }
}

/// Reads settings into a policy whose type is not known.
pub type Configure = fn(&mut Settings) -> Result<Box<dyn Policy>, InvalidSettings>;

/// All that a policy's folder declares, for programs that link it natively.
#[derive(Debug)]
pub struct Definition {
    /// The name of its folder and its module.
    pub name: &'static str,
    /// The lists of rules that it can report.
    pub rules: &'static [&'static [Rule]],
    /// Its `metadata.yml`.
    pub metadata: &'static str,
    /// Its `deployment.yml`.
    pub deployment: &'static str,
    /// Its `README.md`.
    pub readme: &'static str,
    /// Its [`Policy::configure`].
    pub configure: Configure,
}

impl Definition {
    /// The policy with these settings.
    pub fn with_settings(&self, settings: Json) -> Result<Box<dyn Policy>, InvalidSettings> {
        Settings::read(settings, self.configure)
    }
}

/// The [`Configure`] of a policy.
pub fn boxed<P: Policy + 'static>(settings: &mut Settings) -> Result<Box<dyn Policy>, InvalidSettings> {
    Ok(Box::new(P::configure(settings)?))
}
