//! Decodes a [`Json`] into a type that derives `Deserialize`.
//!
//! Unlike `serde_json`, it goes on after a value of the wrong type, so that every one is reported,
//! and it never quotes a value. As in Go, `null` and a value of the wrong type read as the zero value.
//! Give each struct `#[serde(default)]`.
//!
//! What does not depend on the type is `#[inline(never)]`. Otherwise every field of every struct gets a
//! copy of it, and the modules with the Pod rules outgrow their size limit.

use std::cell::{Cell, RefCell};
use std::fmt::Display;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};

use super::misfit::Misfit;
use super::token::Token;
use super::{Json, Type, take_member, take_value};
use crate::rule::WRONG_TYPE;
use crate::{Findings, Path, Rule};

/// How much the lists of one decoded value may hold, in machine words. That is 8 MiB in a module.
/// An entry of three bytes, `{},`, can become a struct of a kilobyte, so 2 MiB of them would exhaust
/// the policy server's memory. No object that etcd can store comes near it with entries that mean something.
const MAX_LIST_WORDS: usize = 2 * 1024 * 1024;
/// What an entry of one of k8s-openapi's maps takes of that, which leaves room for 16,384 of them. Those
/// maps copy their keys, and the 200,000 that fit in a request took 700 ms.
const OWNED_KEY_WORDS: usize = 128;

/// A piece of an object that stands or falls by itself: a wrong type within it makes only this piece
/// unreadable, so that the rules about the others still run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part<T>(Option<T>);

impl<T> Part<T> {
    /// Returns `None` if it holds a wrong type, which [`Json::decode`] has reported.
    pub(crate) fn readable(&self) -> Option<&T> {
        self.0.as_ref()
    }

    pub(crate) fn readable_mut(&mut self) -> Option<&mut T> {
        self.0.as_mut()
    }

    /// As [`Self::readable`], by value.
    pub(crate) fn into_readable(self) -> Option<T> {
        self.0
    }
}

/// A part that is not written is readable, and empty.
impl<T: Default> Default for Part<T> {
    fn default() -> Self {
        Self(Some(T::default()))
    }
}

impl<'a, T: Deserialize<'a>> Deserialize<'a> for Part<T> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        /// The decoder knows a part by this name.
        #[derive(Deserialize)]
        #[serde(rename = "Part")]
        struct Named<T>(T);

        Ok(Self(Named::deserialize(deserializer).ok().map(|Named(value)| value)))
    }
}

/// An object of which rules ask only whether it is there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) struct AnyObject {}

impl<'a> Json<'a> {
    /// Decodes the value and reports each wrong type. Returns `None` if there is one outside any [`Part`].
    pub(crate) fn decode<T: Deserialize<'a>>(self, at: &Path, findings: &mut Findings) -> Option<T> {
        self.decode_as(&WRONG_TYPE, 422, at, findings)
    }

    /// As [`Self::decode`], for an add-on that has its own rule or status code for a wrong type.
    pub(crate) fn decode_as<T: Deserialize<'a>>(
        self,
        rule: &'static Rule,
        code: u16,
        at: &Path,
        findings: &mut Findings,
    ) -> Option<T> {
        let findings = RefCell::new(findings);
        let report = |at: &Path, misfit: Misfit| misfit.report(rule, code, at, &mut findings.borrow_mut());
        self.decode_with::<Part<T>>(at, &report)?.0
    }

    /// Decodes an object that is not under review, such as the stored one or the answer to a lookup.
    /// Its wrong types are not the author's to repair, so they are not reported.
    pub(crate) fn decode_leniently<T: Deserialize<'a> + Default>(self) -> T {
        self.decode_with(&Path::ROOT, &|_, _| ()).unwrap_or_default()
    }

    fn decode_with<T: Deserialize<'a>>(self, at: &Path, report: &dyn Fn(&Path, Misfit)) -> Option<T> {
        let run = &Run { report, is_sound: Cell::new(true), words_left: Cell::new(MAX_LIST_WORDS) };
        T::deserialize(Decoder { value: self, at, run }).ok()
    }
}

/// Serde's own messages are dropped, because they quote the value.
#[derive(Debug, thiserror::Error)]
#[error("the value cannot be read")]
struct Unreadable;

impl de::Error for Unreadable {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}

type Decoded<T> = Result<T, Unreadable>;

#[derive(Clone, Copy)]
struct Decoder<'a, 'r> {
    value: Json<'a>,
    at: &'r Path<'r>,
    run: &'r Run<'r>,
}

/// What the decoders of one value and of all within it share.
struct Run<'r> {
    report: &'r dyn Fn(&Path, Misfit),
    /// Whether the innermost [`Part`] has no misfit so far.
    is_sound: Cell<bool>,
    words_left: Cell<usize>,
}

impl<'a> Decoder<'a, '_> {
    #[cold]
    fn refuse(self, misfit: Misfit) {
        self.run.is_sound.set(false);
        (self.run.report)(self.at, misfit);
    }

    /// Takes room for one more entry of this list or map, or refuses it.
    fn reserve(self, words: usize) -> Option<()> {
        let words_left = self.run.words_left.get().checked_sub(words);
        if words_left.is_none() {
            self.refuse(Misfit::TooLong);
        }
        words_left.map(|words| self.run.words_left.set(words))
    }

    /// What was read, or else the zero value. It is a wrong type if something other than `null` is there.
    fn or_zero<T: Default>(self, read: Option<T>, expected: &str) -> T {
        if read.is_none() && self.value.is_present() {
            self.refuse(Misfit::WrongType { expected, found: self.value.type_of() });
        }
        read.unwrap_or_default()
    }

    #[inline(never)]
    fn bool(self) -> bool {
        self.or_zero(self.value.bool(), Type::Bool.described())
    }

    #[inline(never)]
    fn int32(self, expected: &str) -> i32 {
        self.or_zero(self.value.int().and_then(|number| number.try_into().ok()), expected)
    }

    #[inline(never)]
    fn int64(self) -> i64 {
        self.or_zero(self.value.int(), Misfit::INT64)
    }

    #[inline(never)]
    fn text(self, expected: &str) -> &'a str {
        self.or_zero(self.value.as_text(), expected)
    }

    #[inline(never)]
    fn owned_text(self) -> String {
        self.text(Type::Text.described()).to_owned()
    }

    /// A quantity may be written as a number.
    #[inline(never)]
    fn quantity(self) -> String {
        match self.value.type_of() {
            Type::Null => "0".to_owned(),
            Type::Number => serde_json::to_string(&self.value).unwrap_or_default(),
            _ => self.text("a number or a string").to_owned(),
        }
    }

    #[inline(never)]
    fn contents(self, of: Type) -> &'a [Token<'a>] {
        self.or_zero((self.value.type_of() == of).then(|| self.value.contents(of)), of.described())
    }

    fn part<V: Visitor<'a>>(self, visitor: V) -> Decoded<V::Value> {
        let outside_is_sound = self.run.is_sound.replace(true);
        // Serde itself gives up only on a key that is written twice.
        let decoded = visitor.visit_newtype_struct(self).inspect_err(|_| self.refuse(Misfit::RepeatedKey));
        if self.run.is_sound.replace(outside_is_sound) { decoded } else { Err(Unreadable) }
    }
}

impl<'a: 'r, 'r> Deserializer<'a> for Decoder<'a, 'r> {
    type Error = Unreadable;

    /// The one type of Kubernetes that does not say what it expects is `IntOrString`.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Decoded<V::Value> {
        match self.value.as_text() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => visitor.visit_i32(self.int32(Misfit::INT_OR_TEXT)),
        }
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_bool(self.bool())
    }

    fn deserialize_i32<V: Visitor<'a>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_i32(self.int32(Misfit::INT32))
    }

    fn deserialize_i64<V: Visitor<'a>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_i64(self.int64())
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_borrowed_str(self.text(Type::Text.described()))
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_string(self.owned_text())
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Decoded<V::Value> {
        if self.value.is_absent() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, name: &'static str, visitor: V) -> Decoded<V::Value> {
        match name {
            "Part" => self.part(visitor),
            "Quantity" => visitor.visit_string(self.quantity()),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_seq(Items::of(self))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_map(Members::of(self, true))
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Decoded<V::Value> {
        visitor.visit_map(Members::of(self, false))
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        <V: Visitor<'a>>
        i8 i16 u8 u16 u32 u64 f32 f64 char bytes byte_buf unit unit_struct tuple tuple_struct enum identifier
    }
}

struct Items<'a, 'r> {
    list: Decoder<'a, 'r>,
    rest: &'a [Token<'a>],
    taken: usize,
    /// The place of the item that was taken last.
    at: Path<'r>,
}

impl<'a, 'r> Items<'a, 'r> {
    fn of(list: Decoder<'a, 'r>) -> Self {
        Self { list, rest: list.contents(Type::List), taken: 0, at: Path::ROOT }
    }

    /// The next item, if there is room for this many bytes of it.
    #[inline(never)]
    fn take(&mut self, bytes: usize) -> Option<Decoder<'a, '_>> {
        let value = take_value(&mut self.rest)?;
        self.list.reserve(bytes.div_ceil(size_of::<usize>()))?;
        self.at = self.list.at.index(self.taken);
        self.taken += 1;
        Some(Decoder { value, at: &self.at, run: self.list.run })
    }
}

impl<'a> SeqAccess<'a> for Items<'a, '_> {
    type Error = Unreadable;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Decoded<Option<S::Value>> {
        self.take(size_of::<S::Value>()).map(|item| seed.deserialize(item)).transpose()
    }

    /// Without it, a list of one large struct would take room for four.
    #[inline(never)]
    fn size_hint(&self) -> Option<usize> {
        Some(self.list.value.items().count() - self.taken)
    }
}

struct Members<'a, 'r> {
    object: Decoder<'a, 'r>,
    rest: &'a [Token<'a>],
    /// A map's keys are the user's, and a path shows them in brackets.
    is_map: bool,
    /// The value of the key that was taken last, and its place.
    value: Json<'a>,
    at: Path<'r>,
}

impl<'a: 'r, 'r> Members<'a, 'r> {
    fn of(object: Decoder<'a, 'r>, is_map: bool) -> Self {
        Self { object, rest: object.contents(Type::Object), is_map, value: Json::ABSENT, at: Path::ROOT }
    }

    /// The next key, which becomes a value of this many bytes.
    #[inline(never)]
    fn take_key(&mut self, bytes: usize) -> Option<&'a str> {
        let (key, value) = take_member(&mut self.rest)?;
        if bytes == size_of::<String>() {
            self.object.reserve(OWNED_KEY_WORDS)?;
        }
        self.value = value;
        self.at = if self.is_map { self.object.at.key(key) } else { self.object.at.field(key) };
        Some(key)
    }
}

impl<'a: 'r, 'r> MapAccess<'a> for Members<'a, 'r> {
    type Error = Unreadable;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Decoded<Option<S::Value>> {
        self.take_key(size_of::<S::Value>())
            .map(|key| seed.deserialize(BorrowedStrDeserializer::new(key)))
            .transpose()
    }

    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Decoded<S::Value> {
        seed.deserialize(Decoder { value: self.value, at: &self.at, run: self.object.run })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use k8s_openapi::api::core::v1::Container;
    use rstest::rstest;

    use super::*;
    use crate::Document;
    use crate::testing::{messages, yaml};

    const AT: Path = Path::new("spec");

    #[rstest]
    #[case::at_the_limit(16_384, true)]
    #[case::beyond_it(16_385, false)]
    fn only_a_map_that_copies_its_keys_is_limited(#[case] count: usize, #[case] fits: bool) {
        let text = (0..count).map(|key| (key.to_string(), "a")).collect::<serde_json::Value>().to_string();
        let (document, findings) = (Document::parse(&text).unwrap(), &mut Findings::keeping(1));
        assert!(document.root().decode::<BTreeMap<&str, &str>>(&AT, findings).is_some());
        assert_eq!(document.root().decode::<BTreeMap<String, String>>(&AT, findings).is_some(), fits);
    }

    #[derive(Debug, Default, PartialEq, Deserialize)]
    #[serde(default)]
    struct Spec<'a> {
        count: i32,
        #[serde(borrow)]
        names: Vec<&'a str>,
        labels: Part<BTreeMap<&'a str, &'a str>>,
        router: Option<AnyObject>,
    }

    #[rstest]
    #[case::nulls_and_unknown_fields("{count: null, names: [null], other: [1]}", &[], true)]
    #[case::largest_number("{count: 2147483647}", &[], true)]
    #[case::too_large("{count: 2147483648}", &["spec.count: expected a whole number of 32 bits, found a number"], false)]
    #[case::every_fault("{names: [a, 1], router: []}", &[
        "spec.names[1]: expected a string, found a number",
        "spec.router: expected an object, found a list",
    ], false)]
    #[case::a_part_falls_alone("{labels: {k: true}}", &["spec.labels[k]: expected a string, found a boolean"], true)]
    #[case::the_value_is_not_quoted("hunter2", &["spec: expected an object, found a string"], false)]
    fn wrong_types(#[case] value: &str, #[case] expected: &[&str], #[case] is_readable: bool) {
        let said = messages(|findings| {
            assert_eq!(yaml(value).decode::<Spec>(&AT, findings).is_some(), is_readable);
        });
        assert_eq!(said, expected);
    }

    #[test]
    fn lenient_decoding_keeps_what_can_be_read() {
        let spec: Spec = yaml("{count: x, names: [a], labels: 1}").decode_leniently();
        assert_eq!(spec, Spec { count: 0, names: vec!["a"], labels: Part(None), router: None });
    }

    #[test]
    fn a_key_written_twice_is_reported() {
        let document = Document::parse(r#"{"count": 1, "count": 2}"#).unwrap();
        let said = messages(|findings| assert_eq!(document.root().decode::<Spec>(&AT, findings), None));
        assert_eq!(said, ["spec: a key in it is written twice"]);
    }

    #[test]
    fn a_list_that_would_exhaust_the_memory_is_refused() {
        let text = format!("[{}{{}}]", "{},".repeat(100_000));
        let list = Document::parse(&text).unwrap();
        let said = messages(|findings| assert_eq!(list.root().decode::<Vec<Container>>(&AT, findings), None));
        assert_eq!(said, ["spec: it has too many entries to be judged"]);
    }

    #[test]
    fn kubernetes_types_read_as_with_serde_json() {
        let text = r#"{"name": "web", "resources": {"limits": {"cpu": 0.5, "memory": "1Gi", "x/gpu": 1}},
            "livenessProbe": {"tcpSocket": {"port": 80}}, "readinessProbe": {"httpGet": {"port": "http"}}}"#;
        let decoded: Container = Document::parse(text).unwrap().root().decode_leniently();
        assert_eq!(decoded, serde_json::from_str(text).unwrap());
    }

    #[test]
    fn kubernetes_types_report_every_wrong_type() {
        let container = yaml("{livenessProbe: {tcpSocket: {port: 1.5}}, resources: {limits: {cpu: true}}}");
        assert_eq!(
            messages(|findings| container.decode::<Container>(&AT, findings)),
            [
                "spec.livenessProbe.tcpSocket.port: expected a whole number of 32 bits or a string, found a number",
                "spec.resources.limits[cpu]: expected a number or a string, found a boolean",
            ]
        );
    }
}
