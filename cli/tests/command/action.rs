//! The steps of `action.yml`, run as a runner does, on a shallow clone and with a release in a folder.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use rstest::rstest;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::repo::{Ran, Repo, replicas, version};

const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const RELEASE: &str = concat!("owner/tidegate/releases/download/v", env!("CARGO_PKG_VERSION"));
const ARCHIVE: &str = concat!("tidegate-v", env!("CARGO_PKG_VERSION"), "-x86_64-unknown-linux-gnu.tar.gz");

/// Holds the release, the repository `origin`, and its clone `workspace`.
struct Runner {
    disk: Repo,
    /// The value of each `${{ … }}`.
    expressions: HashMap<String, String>,
}

impl Runner {
    /// The branch left `main` at v1.33.0, and `main` has since gone on to v1.34.0.
    fn on_a_branch_with(path: &str, text: &str, later_commits: usize) -> Self {
        let disk = Repo::with(&[("origin/apps/a.yaml", &version("v1.33.0"))]);
        let git = |args: &str| disk.git(&format!("-C origin {args}"));
        ["init --initial-branch main", "add .", "commit -m first", "switch --create change"]
            .into_iter()
            .for_each(git);
        disk.write(&format!("origin/{path}"), text);
        ["add .", "commit -m change", "switch main"].into_iter().for_each(git);
        disk.write("origin/apps/a.yaml", version("v1.34.0"));
        (0..later_commits).for_each(|_| git("commit --all --allow-empty -m later"));
        let top = disk.0.path().display();
        disk.git(&format!("clone --depth 1 --branch change file://{top}/origin workspace"));
        let expressions = [
            ("github.base_ref || github.event.merge_group.base_sha", "main"),
            ("github.action_repository || github.repository", "owner/tidegate"),
        ];
        let runner =
            Self { disk, expressions: expressions.map(|(name, value)| (name.into(), value.into())).into() };
        runner.release();
        runner
    }

    /// The archive holds a script that starts the built program, which is too large to pack for each test.
    fn release(&self) {
        self.disk.write("tidegate", format!("#!/bin/sh\nexec '{}' \"$@\"\n", env!("CARGO_BIN_EXE_tidegate")));
        let pack =
            format!("chmod +x tidegate && mkdir -p {RELEASE} && tar -czf {RELEASE}/{ARCHIVE} tidegate");
        assert!(Command::new("sh").args(["-c", &pack]).current_dir(&self.disk.0).status().unwrap().success());
        let sum = Sha256::digest(fs::read(self.path(&format!("{RELEASE}/{ARCHIVE}"))).unwrap());
        self.disk.write(&format!("{RELEASE}/SHA256SUMS"), format!("00  other.tar.gz\n{sum:x}  {ARCHIVE}\n"));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.disk.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn evaluate(&self, value: &Value) -> String {
        let text = value.as_str().unwrap_or_default();
        let expression = text.strip_prefix("${{ ").and_then(|rest| rest.strip_suffix(" }}"));
        expression.map_or(text.to_owned(), |name| self.expressions.get(name).cloned().unwrap_or_default())
    }

    /// Runs the steps until one fails. The action's outputs are then in `expressions`.
    fn run(&mut self, inputs: &[(&str, &str)]) -> Ran {
        let action: Value = tidegate_yaml::from_str(include_str!("../../../action.yml")).unwrap();
        for (name, input) in action["inputs"].as_object().unwrap() {
            let given = inputs.iter().find(|(given, _)| given == name).map(|(_, value)| (*value).to_owned());
            self.expressions
                .insert(format!("inputs.{name}"), given.unwrap_or_else(|| self.evaluate(&input["default"])));
        }
        let mut steps = action["runs"]["steps"].as_array().unwrap().iter();
        let mut ran = Ran { code: 0, out: String::new(), err: String::new() };
        while let Some(step) = steps.next().filter(|_| ran.code == 0) {
            ran = self.run_step(step);
        }
        for (name, output) in action["outputs"].as_object().unwrap() {
            self.expressions.insert(name.clone(), self.evaluate(&output["value"]));
        }
        ran
    }

    fn run_step(&mut self, step: &Value) -> Ran {
        let (id, script) = (step["id"].as_str().unwrap(), step["run"].as_str().unwrap());
        assert!(!script.contains("${{"), "a runner would paste this into the script: {script}");
        let output = Command::new("bash")
            .args(["-c", script])
            .current_dir(self.path("workspace").join(self.evaluate(&step["working-directory"])))
            .envs([("GITHUB_ACTION_PATH", PROJECT), ("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")])
            .env("GITHUB_SERVER_URL", format!("file://{}", self.disk.0.path().display()))
            .envs(
                [
                    ("RUNNER_TEMP", ""),
                    ("GITHUB_OUTPUT", id),
                    ("GITHUB_PATH", "path"),
                    ("GITHUB_STEP_SUMMARY", "summary"),
                ]
                .map(|(name, file)| (name, self.path(file))),
            )
            .envs(step["env"].as_object().unwrap().iter().map(|(name, value)| (name, self.evaluate(value))))
            .output()
            .unwrap();
        for (name, value) in self.read(id).lines().filter_map(|line| line.split_once('=')) {
            self.expressions.insert(format!("steps.{id}.outputs.{name}"), value.to_owned());
        }
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

#[test]
fn a_faulty_change_is_annotated_and_summed_up() {
    let mut runner = Runner::on_a_branch_with("apps/a.yaml", &version("v1.35.0"), 1);
    let ran = runner.run(&[("working-directory", "apps"), ("sarif-file", "out/a.sarif")]);
    assert!(ran.code == 1 && ran.out.contains("::error file=apps/a.yaml,line=6,"), "{}{}", ran.out, ran.err);
    assert!(runner.read("summary").starts_with("### tidegate: rejected"));
    assert_eq!(runner.read(&runner.expressions["markdown-file"]), runner.read("summary"));
    assert_eq!(runner.expressions["exit-code"], "1");
    assert!(runner.read("workspace/apps/out/a.sarif").contains(r#""uri": "apps/a.yaml""#));
    assert!(runner.path(runner.read("path").trim()).join("tidegate").exists());
}

#[rstest]
fn a_shallow_clone_is_compared_with_the_merge_base(#[values(1, 60)] later_commits: usize) {
    let mut runner = Runner::on_a_branch_with("README", "no manifest", later_commits);
    let ran = runner.run(&[]);
    assert!(ran.code == 0 && ran.out.contains("1 unchanged object"), "{}{}", ran.out, ran.err);
}

#[rstest]
#[case::everything(&[], 1)]
#[case::no_base(&[("base", "")], 1)]
#[case::paths(&[("paths", "apps\n\n  apps/a.yaml\n"), ("changed-only", "false")], 0)]
#[case::a_path_with_a_space(&[("paths", "apps\nmore apps")], 1)]
#[case::arguments(&[("args", "--exclude\nmore apps\r\n--verbose")], 0)]
#[case::a_path_is_no_flag(&[("paths", "--help")], 2)]
#[case::an_unknown_flag(&[("args", "--unheard-of")], 2)]
#[case::an_unknown_base(&[("base", "gone")], 2)]
#[case::an_unknown_version(&[("version", "v9.9.9")], 2)]
#[case::not_a_boolean(&[("changed-only", "yes")], 2)]
fn the_inputs_decide_what_is_checked(#[case] inputs: &[(&str, &str)], #[case] code: i32) {
    let ran =
        Runner::on_a_branch_with("more apps/b.yaml", &replicas("2").replace("prod", "test"), 1).run(inputs);
    assert_eq!(ran.code, code, "{}{}", ran.out, ran.err);
}

#[rstest]
#[case::a_wrong_sum(&format!("{}  {ARCHIVE}\n", "0".repeat(64)), "")]
#[case::no_sum("", "")]
#[case::another_sum_is_pinned("keep", &"0".repeat(64))]
fn an_archive_without_its_checksum_is_not_installed(#[case] sums: &str, #[case] pinned: &str) {
    let mut runner = Runner::on_a_branch_with("README", "", 1);
    if sums != "keep" {
        runner.disk.write(&format!("{RELEASE}/SHA256SUMS"), sums);
    }
    let ran = runner.run(&[("sha256", pinned)]);
    assert!(ran.code == 2 && ran.out.contains("checksum") && runner.read("path").is_empty(), "{}", ran.out);
}

#[rstest]
fn no_input_is_run_as_code(
    #[values("paths", "args", "base", "changed-only", "version", "sha256")] input: &str,
    #[values("$(touch MARK)", "\"; touch MARK; \"", "--upload-pack=touch MARK")] text: &str,
) {
    let mut runner = Runner::on_a_branch_with("README", "", 1);
    let mark = runner.path("mark");
    let ran = runner.run(&[(input, &text.replace("MARK", mark.to_str().unwrap()))]);
    assert!(ran.code == 2 && !mark.exists(), "{}{}", ran.out, ran.err);
}
