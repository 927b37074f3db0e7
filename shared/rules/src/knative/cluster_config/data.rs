//! The entries of one ConfigMap, and the two sorts of fault that any of them can have.

use std::collections::BTreeMap;
use std::fmt::Arguments;
use std::str::FromStr;

use crate::go::{parse_bool, parse_duration};
use crate::knative::form::Form;
use crate::rule::rules;
use crate::{Findings, Json, Path};

rules! {
    /// Each value in Knative's ConfigMaps has the form and range that its key takes.
    ///
    /// Knative loads a ConfigMap whole or not at all. With one bad value it keeps its old configuration, and a
    /// component that restarts does not come up again. Its own webhook sees only ConfigMaps that carry its
    /// labels, and never sees a KnativeServing. A fault that is already stored is only a warning.
    ///
    /// ```diff
    ///  kind: ConfigMap
    ///  metadata: {name: config-autoscaler}
    ///  data:
    /// -  stable-window: "60"
    /// +  stable-window: 60s
    /// ```
    pub(super) CONFIG_VALUE = "knative/config-value";

    /// The values in one of Knative's ConfigMaps agree with each other, and with the defaults of absent keys.
    ///
    /// Some keys bound others, and Knative does not load a ConfigMap in which they cross. So raising a value
    /// above the default of its limit needs that limit raised too. Each key that takes part is reported.
    ///
    /// ```diff
    ///  kind: ConfigMap
    ///  metadata: {name: config-defaults}
    ///  data:
    ///    revision-timeout-seconds: "900"
    /// +  max-revision-timeout-seconds: "900"
    /// ```
    CONFIG_RELATION = "knative/config-relation";
}

pub(super) const BOOLEAN: Form =
    Form { wanted: "a boolean", example: "true` or `false", accepts: |text| parse_bool(text).is_some() };

pub(super) const WHOLE: Form = Form {
    wanted: "a whole number without a unit",
    example: "300",
    accepts: |text| text.parse::<i64>().is_ok(),
};

pub(super) const COUNT: Form = Form {
    wanted: "a whole number from 0 without a unit",
    example: "10",
    accepts: |text| matches!(text.parse::<i64>(), Ok(0..)),
};

pub(super) const DURATION: Form =
    Form { wanted: "a duration", example: "30s", accepts: |text| parse_duration(text).is_some() };

pub(super) const POSITIVE_DURATION: Form = Form {
    wanted: "a duration above `0s`",
    example: "30s",
    accepts: |text| matches!(parse_duration(text), Some(1..)),
};

/// Whether the text is one of these words, in any letter case.
pub(super) fn is_one_of(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub(super) type Keys = [Key];

/// A key that Knative reads.
pub(super) struct Key {
    pub(super) name: &'static str,
    form: Form,
    /// Its spelling before Knative v1.0, and the form which that still needs when the current one overrides it.
    older: Option<(&'static str, Form)>,
}

impl Key {
    pub(super) const fn new(name: &'static str, form: Form) -> Self {
        Self { name, form, older: None }
    }

    pub(super) const fn formerly(self, name: &'static str, if_overridden: Form) -> Self {
        Self { older: Some((name, if_overridden)), ..self }
    }

    pub(super) fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.older.map(|(name, _)| name))
    }
}

pub(super) struct Data<'a, 'f> {
    /// A value is `None` once a finding says that it is bad, which silences the rules that need it.
    pub(super) entries: BTreeMap<&'a str, Option<&'a str>>,
    pub(super) at: &'f Path<'f>,
    pub(super) findings: &'f mut Findings,
}

impl<'a, 'f> Data<'a, 'f> {
    pub(super) fn read(
        entries: impl Iterator<Item = (&'a str, Json<'a>)>,
        at: &'f Path<'f>,
        findings: &'f mut Findings,
    ) -> Self {
        let entries = entries.map(|(key, value)| (key, value.decode(&at.key(key), findings))).collect();
        Self { entries, at, findings }
    }

    pub(super) fn check_forms(&mut self, keys: &Keys) {
        for key in keys {
            self.check_form(key.name, &key.form);
            if let Some((older_name, if_overridden)) = &key.older {
                let is_overridden = self.entries.contains_key(key.name);
                self.check_form(older_name, if is_overridden { if_overridden } else { &key.form });
            }
        }
    }

    fn check_form(&mut self, key: &str, form: &Form) {
        if let Some(value) = self.entries.get_mut(key) {
            *value = value.filter(|text| form.check(text, &CONFIG_VALUE, &self.at.key(key), self.findings));
        }
    }

    /// The first of these spellings that is present, and its value unless that is bad.
    pub(super) fn first_of(&self, spellings: &[&str]) -> Option<(&'a str, &'a str)> {
        let (key, value) = spellings.iter().find_map(|key| self.entries.get_key_value(*key))?;
        Some((key, (*value)?))
    }

    /// The value of a key, or its default if it is absent. Returns `None` if it is bad.
    pub(super) fn text(&self, key: &str, default: &'static str) -> Option<&'a str> {
        self.entries.get(key).copied().unwrap_or(Some(default))
    }

    /// As [`Self::text`], for a whole number.
    pub(super) fn whole(&self, key: &str, default: &'static str) -> Option<i64> {
        i64::from_str(self.text(key, default)?).ok()
    }

    /// Reports a broken relation at each of its keys that is present.
    pub(super) fn refuse_together(&mut self, keys: [&str; 2], message: Arguments, help: Arguments) {
        for key in keys.into_iter().filter(|key| self.entries.contains_key(key)) {
            self.findings.invalid(&CONFIG_RELATION, &self.at.key(key), message).help(help);
        }
    }

    /// Reports a value that is above its limit. Each comes with its key, and is `None` if it is bad or unlimited.
    pub(super) fn check_at_most(&mut self, low: (&str, Option<i64>), high: (&str, Option<i64>)) {
        let ((low_key, Some(low)), (high_key, Some(high))) = (low, high) else { return };
        let origin = |key| if self.entries.contains_key(key) { "" } else { " by default" };
        let (low_origin, high_origin) = (origin(low_key), origin(high_key));
        if low > high {
            self.refuse_together(
                [low_key, high_key],
                format_args!("`{low_key}` ({low}{low_origin}) is above `{high_key}` ({high}{high_origin})"),
                format_args!("lower `{low_key}`, or raise `{high_key}`"),
            );
        }
    }
}
