//! Values that hold YAML of their own.

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::knative::form::Form;

/// Only the start of the document is read. That finds the usual slip, a bare name where a mapping belongs.
pub(super) const MAPPING: Form =
    Form { wanted: "a YAML mapping", example: "key: value", accepts: starts_as_mapping };

fn starts_as_mapping(text: &str) -> bool {
    let mut events = Parser::new_from_str(text).map(|event| event.map(|(event, _)| event));
    match events.find(|event| !matches!(event, Ok(Event::StreamStart | Event::DocumentStart(_)))) {
        Some(Ok(Event::Scalar(text, ScalarStyle::Plain, ..))) => {
            matches!(&*text, "" | "~" | "null" | "Null" | "NULL")
        }
        Some(Ok(Event::MappingStart(..) | Event::StreamEnd)) => true,
        _ => false,
    }
}
