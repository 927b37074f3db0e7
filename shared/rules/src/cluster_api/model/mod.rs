//! One way to read a KubeadmControlPlane, whatever its API version and the release that judges it.
//!
//! All the differences are data: the `schema` lists each field with the [`Dialect`]s that know it. A
//! [`Field`] walks an object and the schema together, and a [`ControlPlane`] adds the defaults.

mod control_plane;
mod dialect;
mod field;
mod member;
mod schema;

pub(super) use control_plane::{ControlPlane, Defaulted, ROLLING_UPDATE};
pub(super) use dialect::Dialect;
pub(super) use field::Field;
pub(super) use member::{Kind, Member};
pub(super) use schema::OBJECT;
