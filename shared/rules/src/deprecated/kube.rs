//! The shapes of `kube`'s types.

use crate::json::Shape::{self, Bool, Int64, List, Object, Text};
use crate::kube::{ObjectMeta, Selector};

impl ObjectMeta<'_> {
    /// The JSON types of `metadata`.
    #[deprecated = "derive `Deserialize` for the fields that you read"]
    pub const SHAPE: Shape = Object(&[
        ("name", Text),
        ("namespace", Text),
        ("labels", Shape::TEXT_MAP),
        ("annotations", Shape::TEXT_MAP),
        ("generateName", Text),
        ("generation", Int64),
        ("uid", Text),
        ("resourceVersion", Text),
        ("selfLink", Text),
        ("creationTimestamp", Text),
        ("deletionTimestamp", Text),
        ("deletionGracePeriodSeconds", Int64),
        ("finalizers", Shape::TEXTS),
        ("ownerReferences", List(&OWNER)),
    ]);
}

const OWNER: Shape = Object(&[
    ("apiVersion", Text),
    ("kind", Text),
    ("name", Text),
    ("uid", Text),
    ("controller", Bool),
    ("blockOwnerDeletion", Bool),
]);

impl Selector<'_> {
    /// The JSON types of a selector.
    #[deprecated = "derive `Deserialize` for the fields that you read"]
    pub const SHAPE: Shape = Object(&[
        ("matchLabels", Shape::TEXT_MAP),
        ("matchExpressions", List(&Object(&[("key", Text), ("operator", Text), ("values", Shape::TEXTS)]))),
    ]);
}
