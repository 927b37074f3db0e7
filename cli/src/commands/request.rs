//! `tidegate request`.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use tidegate_catalog::admission;

use crate::args::{Reading, RequestArgs};
use crate::objects::{Identity, Manifests};
use crate::report::Exit;
use crate::sources::File;

pub(super) fn run(args: &RequestArgs, out: &mut dyn Write) -> Result<Exit> {
    let (id, object) = only_object(&args.manifest, &args.reading)?;
    let old = args.old.as_deref().map(|path| only_object(path, &args.reading)).transpose()?;
    if let Some((old_id, _)) = old.as_ref().filter(|(old_id, _)| *old_id != id) {
        bail!("--old holds {old_id}, but the manifest holds {id}; an update is of one object");
    }
    let request = admission::request(Some(&object), old.as_ref().map(|(_, old)| old), &args.user);
    writeln!(out, "{:#}", admission::review(&request))?;
    Ok(Exit::Accepted)
}

/// A file's object, with the namespace that the API server would give it.
fn only_object(path: &Path, reading: &Reading) -> Result<(Identity, Value)> {
    let Manifests { objects, notices, .. } =
        Manifests::of_file(&File { path: path.to_owned(), is_named: true }, reading);
    if let Some(notice) = notices.first() {
        bail!("{}", notice.described());
    }
    let [object] = objects.as_slice() else {
        bail!("{} holds {} Kubernetes objects, and a request is for one", path.display(), objects.len());
    };
    let mut value: Value = serde_json::from_str(object.json.get())?;
    if let Some(metadata) = value.get_mut("metadata").and_then(Value::as_object_mut) {
        match object.id.namespace.as_str() {
            "" => metadata.shift_remove("namespace"),
            namespace => metadata.insert("namespace".to_owned(), json!(namespace)),
        };
    }
    Ok((object.id.clone(), value))
}
