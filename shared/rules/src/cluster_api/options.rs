//! What a policy cannot see of the Cluster API that is installed, and so has to be told.

use super::version::Version;
use crate::{InvalidSettings, Settings};

/// The release of Cluster API whose rules apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Release {
    /// v1.14, which converts every object to v1beta2 and judges the result.
    V1_14,
    /// v1.2, which knows only v1beta1.
    V1_2,
}

impl Release {
    /// Reads `release`.
    pub fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        settings.choice(
            "release",
            &[("v1.14", Self::V1_14), ("v1.2", Self::V1_2)],
            "The release of Cluster API to follow. A v1beta2 object always gets v1.14.",
        )
    }
}

/// The feature gates of Cluster API's controller that change a verdict.
#[derive(Clone, Copy, Debug)]
pub(super) struct FeatureGates {
    pub(super) ignition: bool,
    pub(super) machine_taints: bool,
}

impl FeatureGates {
    pub(super) const IGNITION: &str = "KubeadmBootstrapFormatIgnition";
    pub(super) const MACHINE_TAINTS: &str = "MachineTaintPropagation";

    /// Gates are on unless switched off, since on rejects nothing that works in any cluster.
    fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        let given = settings.map(
            "featureGates",
            "`KubeadmBootstrapFormatIgnition` and `MachineTaintPropagation`, each `true` unless set to `false`. A stock install has both off.",
        )?;
        let mut gates = Self { ignition: true, machine_taints: true };
        for (name, value) in given.members() {
            let gate = match name {
                Self::IGNITION => &mut gates.ignition,
                Self::MACHINE_TAINTS => &mut gates.machine_taints,
                _ => return Err(InvalidSettings::unknown(name, &[Self::IGNITION, Self::MACHINE_TAINTS])),
            };
            if value.is_present() {
                *gate =
                    value.bool().ok_or_else(|| InvalidSettings::new(name, "expected `true` or `false`"))?;
            }
        }
        Ok(gates)
    }
}

/// The settings of the validating rules.
#[derive(Debug)]
pub struct Options {
    /// Whose rules apply.
    pub release: Release,
    pub(super) gates: FeatureGates,
    pub(super) extra_coredns_versions: Vec<Version>,
}

impl Options {
    /// Reads `release`, `featureGates` and `extraCoreDNSVersions`.
    pub fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        Ok(Self {
            release: Release::configure(settings)?,
            gates: FeatureGates::configure(settings)?,
            extra_coredns_versions: extra_coredns_versions(settings)?,
        })
    }
}

fn extra_coredns_versions(settings: &mut Settings) -> Result<Vec<Version>, InvalidSettings> {
    const NAME: &str = "extraCoreDNSVersions";
    let about =
        "CoreDNS versions, each a plain `X.Y.Z`, that a later patch release of Cluster API can migrate.";
    let read = |text| {
        Version::plain(text).ok_or_else(|| {
            InvalidSettings::new(NAME, format_args!("`{text}` is not a plain version such as `1.14.7`"))
        })
    };
    settings.list(NAME, &[], about)?.into_iter().map(read).collect()
}
