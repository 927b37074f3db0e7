//! Runs a module with `kwctl run`.

use anyhow::{Context, Result};
use tidegate_harness::example::Example;
use tidegate_harness::files::in_repository;
use tidegate_harness::guest::Guest;
use tidegate_harness::programs::{Scratch, feed};
use tidegate_harness::response::Verdict;

/// It runs in a scratch folder with a trust root of its own, so that it reaches neither the user's
/// cluster nor Sigstore.
pub(super) struct Kwctl(Scratch);

impl Kwctl {
    pub(super) fn new() -> Result<Self> {
        Scratch::new().map(Self)
    }

    /// kwctl reads the lookups' answers from a file, which `rehearsal` is run first to write.
    pub(super) fn verdict(&self, rehearsal: &dyn Guest, example: &Example) -> Result<Verdict> {
        let Self(scratch) = self;
        scratch.write("request.json", example.request.to_string())?;
        scratch.write("settings.yaml", example.settings.to_string())?;
        let mut kwctl =
            scratch.command("kwctl run --sigstore-trust-config trust.json -r request.json -s settings.yaml");
        if let Some(replay) = example.replay(rehearsal)? {
            scratch.write("replay.yml", replay)?;
            kwctl.args(["--allow-context-aware", "--replay-host-capabilities-interactions", "replay.yml"]);
        }
        kwctl.arg(in_repository(format!("dist/{}.wasm", rehearsal.policy().name)));
        let output = feed(&mut kwctl, "")?.output().context("kwctl failed")?;
        Verdict::of_admission_response(&output, &example.request).context("cannot read kwctl's answer")
    }
}
