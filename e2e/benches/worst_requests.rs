//! Searches for the slowest 2 MiB request to each module, which runs with at most 64 MiB of memory.
//!
//! Each distinct field of a policy's table cases is blown up in turn, in every way that its type allows.
//! The times are CPU time, so that other work on the machine cannot fail a module. That needs Linux.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tidegate_catalog::Entry;
use tidegate_e2e::case::{Case, cases_of};
use tidegate_e2e::host::{Guest, Module, payload};
use tidegate_e2e::response::Verdict;
use tidegate_e2e::{in_repository, pointers};
use wasmtime_provider::wasmtime::{Config, PoolingAllocationConfig};

const REQUEST_BYTES: usize = 2 << 20;
const MAX_MEMORY: usize = 64 << 20;
const MAX_TIME: Duration = Duration::from_millis(250);
/// Fifty faults and fifty warnings, each of three texts that are cut at 2 KiB.
const MAX_MESSAGE_BYTES: usize = 100 * 3 * 2048;
const MARK: &str = "@blown-up@";

/// Pieces, joined by commas, until they fill the room.
fn filled(room: usize, piece: impl Fn(usize) -> String) -> String {
    let mut text = piece(0);
    for next in (1..).map(piece) {
        if text.len() + next.len() >= room {
            break;
        }
        text.extend([",", &next]);
    }
    text
}

/// A copy of a value in which each string is different from that in any other copy.
fn numbered(value: &Value, n: usize) -> Value {
    match value {
        Value::String(text) => json!(format!("{text}{n}")),
        Value::Object(members) => members
            .iter()
            .map(|(key, member)| (key, if member.is_string() { numbered(member, n) } else { member.clone() }))
            .collect(),
        other => other.clone(),
    }
}

/// The JSON text of each way to blow a value up.
fn blown_up(value: &Value, room: usize) -> Vec<(&'static str, String)> {
    match value {
        Value::Array(items) => {
            let first = items.first().unwrap_or(&Value::Null);
            let (copy, nested) = (first.to_string(), format!("{}{}", "[".repeat(100), "]".repeat(100)));
            let smallest = if first.is_object() { "{}" } else { "\"\"" };
            let lists = [
                ("tiny items", filled(room, |_| smallest.to_owned())),
                ("equal items", filled(room, |_| copy.clone())),
                ("distinct items", filled(room, |n| numbered(first, n).to_string())),
                ("deep items", filled(room, |_| nested.clone())),
            ];
            lists.map(|(how, items)| (how, format!("[{items}]"))).into()
        }
        Value::Object(members) => {
            let stem = members.keys().next().map_or("", String::as_str);
            let own = members
                .iter()
                .map(|(key, member)| format!(",{}:{member}", json!(key)))
                .collect::<Vec<_>>()
                .concat();
            let keys = |stem: &str| {
                format!("{{{}{own}}}", filled(room, |n| format!("{}:\"\"", json!(format!("{stem}{n:x}")))))
            };
            vec![("many keys", keys("")), ("many similar keys", keys(stem))]
        }
        Value::String(text) => {
            // Text that holds a JSON list, as an ALB annotation does, grows from within.
            let inner = text
                .split_once('[')
                .map(|(head, tail)| format!("{head}[{},{tail}", filled(room, |_| "{}".to_owned())));
            let long = [
                ("long text", Some("a".repeat(room))),
                ("repeated text", Some(text.repeat(room / value.to_string().len()))),
                ("a long list in text", inner),
            ];
            long.into_iter().filter_map(|(how, text)| Some((how, json!(text?).to_string()))).collect()
        }
        _ => Vec::new(),
    }
}

/// Payloads with one field of the object blown up, and on an UPDATE also with that field of both objects.
fn payloads(case: &Case, field: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let value = case.request.pointer(&format!("/object{field}")).context("no such field")?;
    let mut payloads = Vec::new();
    for objects in [&["object"][..], &["object", "oldObject"]] {
        let mut request = case.request.clone();
        let mut mark = |object| {
            request.pointer_mut(&format!("/{object}{field}")).map(|place| *place = json!(MARK)).is_some()
        };
        if objects.iter().all(&mut mark) {
            let template = String::from_utf8(payload(&request, &case.settings)?)?;
            for (how, text) in blown_up(value, (REQUEST_BYTES - template.len()) / objects.len()) {
                let what = format!("{how} at {field} of {}", objects.join(" and "));
                payloads.push((what, template.replace(&json!(MARK).to_string(), &text).into_bytes()));
            }
        }
    }
    Ok(payloads)
}

/// The CPU time that this thread spends on a call, to within a tick of the scheduler, and its result.
fn timed<T>(call: impl Fn() -> Result<T>) -> Result<(Duration, T)> {
    let spent = || -> Result<Duration> {
        let statistics = std::fs::read_to_string("/proc/thread-self/schedstat")?;
        Ok(Duration::from_nanos(statistics.split(' ').next().unwrap_or_default().parse()?))
    };
    let before = spent()?;
    let result = call()?;
    Ok((spent()?.saturating_sub(before), result))
}

fn search(policy: &Entry) -> Result<bool> {
    let (mut config, mut pool) = (Config::new(), PoolingAllocationConfig::new());
    pool.max_memory_size(MAX_MEMORY).total_memories(4).total_tables(4).total_core_instances(4);
    config.allocation_strategy(pool);
    let module = Module::load(policy, &in_repository(format!("dist/{}.wasm", policy.name)), config)?;

    let mut cases = cases_of(policy)?;
    cases.retain(|case| case.expect.allowed.is_some() && !case.is_recorded());
    // An accepted request gets past every rule, and a mutated one is also written back.
    cases.sort_by_key(|case| (case.expect.allowed != Some(true), case.expect.patch.is_none()));
    let (mut seen, mut tried, mut longest, mut worst) =
        (BTreeSet::new(), 0, 0, (Duration::ZERO, String::new()));
    for case in &cases {
        let cluster = Arc::new(case.cluster.clone());
        for field in case.request.get("object").map(pointers).unwrap_or_default() {
            if !seen.insert((field.replace(char::is_numeric, ""), case.request.get("oldObject").is_some())) {
                continue;
            }
            for (what, payload) in payloads(case, &field)? {
                let call = || module.call("validate", &payload, &module.session(cluster.clone()));
                let (time, answer) = timed(call)
                    .with_context(|| format!("{}: a trap or over 64 MiB, with {what}", policy.name))?;
                if time > worst.0 {
                    let mut times = [time, timed(call)?.0, timed(call)?.0];
                    worst = worst.max((*times.select_nth_unstable(1).1, what));
                }
                // A mutated object is as large as the request, and is not worth parsing here.
                if !answer.ends_with(b"}}") {
                    longest = longest.max(serde_json::from_slice::<Verdict>(&answer)?.said().len());
                }
                tried += 1;
            }
        }
    }
    println!(
        "  {:32}{:8.1?} of {tried:4} requests, message {:3} KiB: {}",
        policy.name,
        worst.0,
        longest / 1024,
        worst.1
    );
    Ok(worst.0 <= MAX_TIME && longest <= MAX_MESSAGE_BYTES)
}

fn main() -> Result<()> {
    println!("The slowest 2 MiB request found, and the longest message, within 64 MiB of memory");
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut are_within = true;
    for policy in Entry::all()?.iter().filter(|policy| policy.name.contains(&only)) {
        are_within &= search(policy).inspect_err(|error| println!("  {error}")).unwrap_or(false);
    }
    ensure!(are_within, "a policy is over {MAX_TIME:?}, 64 MiB or the length of a message");
    Ok(())
}
