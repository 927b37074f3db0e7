//! `tidegate doctor`, on a fake cluster. `make e2e` runs it on a real API server and registry.

mod checks;
mod cluster;
mod modules;
mod running;
mod values;

const FAULT: &str = "FAULT";
const NOT_CHECKED: &str = "not checked";
