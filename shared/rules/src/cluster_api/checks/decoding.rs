//! What upstream refuses before any rule runs, because it does not decode. No value is quoted.

use crate::cluster_api::model::{ControlPlane, Dialect, Kind, Member, OBJECT};
use crate::cluster_api::rules;
use crate::go::parse_duration;
use crate::json::Shape;
use crate::{Findings, Json, Path};

pub(super) fn check(control_plane: &ControlPlane, findings: &mut Findings) {
    decode(control_plane.object, &OBJECT, control_plane.dialect, &Path::ROOT, findings);
}

fn decode(value: Json, member: &Member, dialect: Dialect, at: &Path, findings: &mut Findings) {
    match member.kind {
        _ if value.is_absent() => {}
        kind if !kind.admits(value) => {
            shape_of(kind).check(value, at, findings);
        }
        Kind::Block(_) => {
            for (name, value) in value.members() {
                if let Some(member) = member.find(name, dialect) {
                    decode(value, member, dialect, &at.field(name), findings);
                }
            }
        }
        Kind::List(member) => {
            for (index, item) in value.items().enumerate() {
                decode(item, member, dialect, &at.index(index), findings);
            }
        }
        Kind::Map(member) => {
            for (key, value) in value.members() {
                decode(value, member, dialect, &at.key(key), findings);
            }
        }
        Kind::Duration if parse_duration(value.text()).is_none() => findings
            .invalid(&rules::DURATION, at, "not a duration")
            .help("write numbers with the units `h`, `m`, `s`, `ms`, `us` or `ns`, such as `1h30m`"),
        Kind::Token if !is_bootstrap_token(value.text()) => findings
            .invalid(&rules::BOOTSTRAP_TOKEN, at, "not a bootstrap token")
            .help("use 6 characters, a dot and 16 characters, all from `a-z` and `0-9`"),
        _ => {}
    }
}

/// The shape that words a wrong type as every other policy does.
fn shape_of(kind: Kind) -> Shape {
    match kind {
        Kind::Bool => Shape::Bool,
        Kind::Int => Shape::Int32,
        Kind::IntOrText => Shape::IntOrText,
        Kind::Text | Kind::Duration | Kind::Time | Kind::Token => Shape::Text,
        Kind::List(_) => Shape::List(&Shape::ANY_OBJECT),
        Kind::Map(_) | Kind::Block(_) => Shape::ANY_OBJECT,
    }
}

fn is_bootstrap_token(text: &str) -> bool {
    let is_part = |part: &str, length| {
        part.len() == length && part.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    };
    text.split_once('.').is_some_and(|(id, secret)| is_part(id, 6) && is_part(secret, 16))
}
