//! Starts, runs and stops other programs.

use std::fs::{self, File};
use std::io::Write;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use tempfile::TempDir;

/// An unoptimised policy server compiles the pack for minutes before it listens.
const PATIENCE: Duration = Duration::from_mins(10);

/// A folder that is the working directory and the home of every program, so that none reads the user's own.
#[derive(Clone)]
pub struct Scratch(Arc<TempDir>);

/// What a program left.
pub struct Ran {
    /// Whether its exit code was 0.
    pub succeeded: bool,
    /// Its standard output.
    pub out: String,
    /// Its standard error.
    pub err: String,
}

impl Ran {
    /// Its standard output, if it succeeded.
    pub fn output(self) -> Result<String> {
        ensure!(self.succeeded, "{}{}", self.out, self.err);
        Ok(self.out)
    }
}

impl Scratch {
    /// Also makes an authority, a certificate from it for loopback, and a Sigstore trust root of its own.
    pub fn new() -> Result<Self> {
        let scratch = Self(Arc::new(TempDir::new()?));
        scratch
            .run("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test-ca -keyout ca.key -out ca.crt")?;
        scratch.run(
            "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=loopback -keyout tls.key -out tls.crt -CA ca.crt -CAkey ca.key \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
        )?;
        scratch.write_trust_root()?;
        Ok(scratch)
    }

    /// Kubewarden would fetch Sigstore's public root, and refuses an empty one in its place.
    fn write_trust_root(&self) -> Result<()> {
        self.run("openssl x509 -in ca.crt -outform DER -out ca.der")?;
        self.run("openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out log.key")?;
        self.run("openssl pkey -in log.key -pubout -outform DER -out log.der")?;
        let [authority, key] =
            [self.read("ca.der")?, self.read("log.der")?].map(|der| BASE64_STANDARD.encode(der));
        let valid = json!({"start": "2020-01-01T00:00:00Z"});
        let log = json!({"logId": {"keyId": "AA=="}, "publicKey": {"rawBytes": key, "keyDetails": "PKIX_ECDSA_P256_SHA_256", "validFor": valid}});
        let authority = json!({"certChain": {"certificates": [{"rawBytes": authority}]}, "validFor": valid});
        let root = json!({"certificateAuthorities": [authority], "tlogs": [log], "ctlogs": [log]});
        self.write("trust.json", json!({"trustedRoot": root}).to_string())
    }

    /// A file in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file in the folder.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.path(name), content)?)
    }

    /// Reads a file in the folder.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        fs::read(self.path(name)).with_context(|| name.to_owned())
    }

    /// A command line, split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap_or_default());
        command
            .args(words)
            .current_dir(self.0.path())
            .env("KUBECONFIG", self.path("admin.kubeconfig"))
            .env("COSIGN_PASSWORD", "")
            .env_remove("RUST_BACKTRACE");
        command.envs(
            ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, self.0.path())),
        );
        command
    }

    /// Runs a command line that must succeed.
    pub fn run(&self, line: &str) -> Result<String> {
        feed(&mut self.command(line), "")?.output().with_context(|| line.to_owned())
    }

    /// Starts a server, and waits until `is_ready`.
    pub fn start(&self, command: &mut Command, mut is_ready: impl FnMut() -> bool) -> Result<Daemon> {
        let name = command.get_program().display().to_string();
        let log = self.path(&format!("{name}.log"));
        let file = File::create(&log)?;
        let child = command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).spawn();
        let mut daemon = Daemon(child.with_context(|| format!("cannot start {name}"))?);
        let mut has_ended = false;
        let waited = wait_until(|| {
            has_ended = !matches!(daemon.0.try_wait(), Ok(None));
            has_ended || is_ready()
        });
        ensure!(waited.is_ok() && !has_ended, "{name} did not become ready:\n{}", tail(&log));
        Ok(daemon)
    }
}

/// A server that ends with this value.
pub struct Daemon(Child);

impl Daemon {
    /// The id of its process.
    pub fn id(&self) -> u32 {
        self.0.id()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Runs a command with this standard input.
pub fn feed(command: &mut Command, input: &str) -> Result<Ran> {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = piped.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    child.stdin.take().context("no standard input")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    Ok(Ran {
        succeeded: output.status.success(),
        out: String::from_utf8(output.stdout)?,
        err: String::from_utf8(output.stderr)?,
    })
}

/// Polls a condition, for a bounded time.
pub fn wait_until(mut holds: impl FnMut() -> bool) -> Result<()> {
    let start = Instant::now();
    while !holds() {
        if start.elapsed() > PATIENCE {
            bail!("nothing happened for {PATIENCE:?}");
        }
        std::thread::sleep(Duration::from_millis(200));
    }
    Ok(())
}

/// Whether a program is on PATH. It is not run, since a server may start whatever its arguments are.
pub fn is_installed(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(program).is_file())
}

/// A port that is free on loopback.
pub fn free_port() -> Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

/// Whether a server is on this port of loopback.
pub fn is_listening(port: u16) -> bool {
    std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()
}

fn tail(log: &Path) -> String {
    let text = fs::read_to_string(log).unwrap_or_default();
    text.lines().skip(text.lines().count().saturating_sub(15)).collect::<Vec<_>>().join("\n")
}
