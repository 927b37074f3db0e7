//! Makes a whole request of an example that shows only the fields that matter.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_catalog::admission::Target;
use tidegate_e2e::case::Case;
use tidegate_e2e::{in_repository, read_documents};

/// The documents of an example. A comment on the `---` before each says what it is.
#[derive(Default)]
pub(crate) struct Excerpt {
    object: Value,
    stored: Option<Value>,
    settings: Option<Value>,
    request: Option<Value>,
    cluster: Vec<Value>,
    is_unreachable: bool,
    /// A JSON pointer to a list that is too long to show, and its length.
    repeated: Option<(String, usize)>,
}

impl Excerpt {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let mut documents = text.split("\n---");
        let object = tidegate_yaml::from_str(documents.next().unwrap_or_default())?;
        let mut excerpt = Self { object, ..Self::default() };
        for document in documents {
            let (comment, yaml) = document.split_once('\n').unwrap_or((document, ""));
            let value = tidegate_yaml::from_str(yaml)?;
            match comment.split_whitespace().collect::<Vec<_>>()[..] {
                [] => excerpt.cluster.push(value),
                ["#", "stored"] => excerpt.stored = Some(value),
                ["#", "settings"] => excerpt.settings = Some(value),
                ["#", "request"] => excerpt.request = Some(value),
                ["#", "the", "cluster", "cannot", "be", "reached"] => excerpt.is_unreachable = true,
                ["#", list, "has", count, "such", "entries"] => {
                    excerpt.repeated = Some((format!("/{}", list.replace('.', "/")), count.parse()?));
                }
                _ => bail!("`---{comment}` does not say what its document is"),
            }
        }
        Ok(excerpt)
    }

    /// The case that the example stands for, or `None` if this policy would not be sent its object.
    pub(crate) fn sent_to(&self, policy: &Entry) -> Result<Option<Case>> {
        let path = in_repository(format!("e2e/tests/rule_docs/stock/{}.yaml", policy.deployment.add_on));
        let stock = if path.exists() { read_documents(&path)? } else { Vec::new() };
        let mut object = completed(&self.object, &stock);
        if let Some((pointer, count)) = &self.repeated {
            let list = object.pointer_mut(pointer).and_then(Value::as_array_mut).context("no such list")?;
            *list = list.iter().cycle().take(*count).cloned().collect();
        }
        let row = json!({
            "name": "example",
            "operation": if self.stored.is_some() { "UPDATE" } else { "CREATE" },
            "oldObject": self.stored.as_ref().map(|stored| merged(&object, stored)),
            "object": object,
            "settings": self.settings,
            "request": self.request,
            "cluster": self.cluster.iter().map(|other| completed(other, &stock)).collect::<Vec<_>>(),
            "unreachable": self.is_unreachable,
            "expect": {"allowed": true},
        });
        let case = Case::of_line("docs", &row.to_string())?;
        let is_sent = policy.metadata.rules.iter().any(|rule| rule.matches(&Target::of(&case.request)));
        Ok(is_sent.then_some(case))
    }
}

/// The excerpt on top of the first sound object of its kind, if the stock has one.
fn completed(excerpt: &Value, stock: &[Value]) -> Value {
    let is_alike = |sound: &&Value| {
        ["apiVersion", "kind"]
            .iter()
            .all(|key| excerpt.get(key).is_none_or(|value| Some(value) == sound.get(key)))
    };
    stock.iter().find(is_alike).map_or_else(|| excerpt.clone(), |sound| merged(sound, excerpt))
}

fn merged(base: &Value, patch: &Value) -> Value {
    let mut whole = base.clone();
    json_patch::merge(&mut whole, patch);
    whole
}
