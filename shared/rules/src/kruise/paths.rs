//! Where the embedded Secret or ConfigMap is, in a ResourceDistribution.

use crate::Path;

pub(super) const RESOURCE: Path = Path::new("spec.resource");
pub(super) const RESOURCE_METADATA: Path = Path::new("spec.resource.metadata");
