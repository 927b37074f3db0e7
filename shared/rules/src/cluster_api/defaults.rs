//! Writes the defaults of a [`ControlPlane`] into its object.

use std::borrow::Cow;

use super::model::{ControlPlane, Defaulted, Dialect};
use super::options::Release;
use crate::{Operation, Patch, Request, kinds};

/// The object with its defaults, if it is a KubeadmControlPlane being written and lacks any.
pub(crate) fn defaulted_object<'a>(request: &Request<'a>, release: Release) -> Option<Patch<'a>> {
    let is_write = matches!(request.operation, Operation::Create | Operation::Update);
    if !is_write || !request.is_about(&kinds::KUBEADM_CONTROL_PLANE) || !request.object.is_object() {
        return None;
    }
    let dialect = Dialect::of(request.kind.version, release)?;
    with_defaults(&ControlPlane::new(request.object, dialect, request.namespace())).finish()
}

pub(super) fn with_defaults<'a>(control_plane: &ControlPlane<'a>) -> Patch<'a> {
    let mut patch = Patch::of(control_plane.object);
    write_number(&mut patch, &control_plane.replicas());
    write_number(&mut patch, &control_plane.max_surge());
    write_text(&mut patch, control_plane.version());
    write_text(&mut patch, control_plane.strategy_type());
    write_text(&mut patch, control_plane.format());
    write_text(&mut patch, control_plane.infrastructure_namespace());
    patch
}

fn write_number(patch: &mut Patch, Defaulted { field, value }: &Defaulted<i64>) {
    if let Some(number) = *value
        && field.is_unset()
    {
        patch.set(&field.path, number);
    }
}

fn write_text<'a>(patch: &mut Patch<'a>, Defaulted { field, value }: Defaulted<impl Into<Cow<'a, str>>>) {
    if let Some(text) = value.map(Into::into)
        && field.text() != Some(&text)
    {
        patch.set(&field.path, text);
    }
}
