//! Compares two templates by what they mean, not by how they are written.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;

use super::zero::is_zero;
use crate::collect::InsertAll;
use crate::json::Type;
use crate::kube::quantity::Amount;
use crate::{Json, Path};

/// In these, Go cannot tell `false` or 0 from an absent field.
const ZERO_IS_UNSET: &[&str] = &[
    "containerPort",
    "failureThreshold",
    "hostIPC",
    "hostNetwork",
    "hostPID",
    "initialDelaySeconds",
    "periodSeconds",
    "port",
    "readOnly",
    "successThreshold",
    "timeoutSeconds",
];

/// The path of a field in which two templates differ. Null and empty equal absent, and quantities compare by value.
pub(super) fn first_difference(new: Json, old: Json) -> Option<String> {
    in_value("", [new, old], &Path::new("spec.template"))
}

fn in_value(field: &str, values: [Json; 2], at: &Path) -> Option<String> {
    let [new, old] = values;
    let are = |of| values.iter().all(|value| value.is_absent() || value.type_of() == of);
    let is_same = match field {
        // An entry counts even if its value is empty.
        "labels" | "annotations" | "nodeSelector" => new.text_map() == old.text_map(),
        "requests" | "limits" => amounts(new) == amounts(old),
        "sizeLimit" | "divisor" => amount(new) == amount(old),
        _ if are(Type::Object) => return in_members(values, at),
        _ if are(Type::List) && new.items().count() == old.items().count() => {
            let mut pairs = new.items().zip(old.items()).enumerate();
            return pairs.find_map(|(index, (new, old))| in_value("", [new, old], &at.index(index)));
        }
        _ if ZERO_IS_UNSET.contains(&field) => new == old || values.into_iter().all(is_zero),
        _ => new == old || values.into_iter().all(Json::is_empty),
    };
    (!is_same).then(|| at.to_string())
}

fn in_members([new, old]: [Json; 2], at: &Path) -> Option<String> {
    let mut fields: BTreeMap<_, _> =
        new.members().map(|(field, value)| (field, [value, Json::ABSENT])).insert_all();
    for (field, value) in old.members() {
        let [_, old] = fields.entry(field).or_default();
        *old = value;
    }
    fields.into_iter().find_map(|(field, values)| in_value(field, values, &at.field(field)))
}

fn amounts(resources: Json<'_>) -> BTreeMap<&str, Option<Amount>> {
    resources.members().map(|(name, quantity)| (name, amount(quantity))).insert_all()
}

fn amount(quantity: Json) -> Option<Amount> {
    Amount::of_field(&quantity.decode_leniently::<Quantity>().0)
}
