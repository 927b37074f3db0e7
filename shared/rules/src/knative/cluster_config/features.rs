//! The ConfigMap `config-features`. No value there keeps Knative from loading it.

use super::data::{Data, Key, Keys};
use super::ignored::check_switch;
use crate::knative::features::{FLAGS, SECURE_POD_DEFAULTS};
use crate::knative::form::ANY_TEXT;

#[expect(clippy::indexing_slicing, reason = "it runs in the compiler")]
pub(super) const KEYS: &Keys = &{
    let mut keys = [const { Key::new("", ANY_TEXT) }; FLAGS.len()];
    let mut index = 0;
    while index < keys.len() {
        keys[index].name = FLAGS[index];
        index += 1;
    }
    keys
};

pub(super) fn check(data: &mut Data) {
    for &flag in FLAGS {
        let partly = if flag == SECURE_POD_DEFAULTS { "AllowRootBounded" } else { "allowed" };
        check_switch(data, &[flag], &["enabled", partly, "disabled"]);
    }
}
