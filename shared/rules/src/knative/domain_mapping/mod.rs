//! DomainMappings, which give a Service or a Route a domain of its own. `knative-route` judges them.

pub(super) mod claim;
pub(super) mod name;
pub(super) mod reference;
