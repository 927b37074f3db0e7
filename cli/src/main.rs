//! The `tidegate` command: the cluster's answer to a set of manifests, with no cluster.
//!
//! `input` turns paths into objects, `offline` plays the API server, and `report` says what it found.

mod args;
mod commands;
mod input;
mod offline;
mod report;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use tidegate_rules::finding::Printable;

use args::Command;
use report::Exit;

/// Standard output. A reader such as `head` may leave early, which must not change the exit code.
struct Output<W>(W);

impl<W: Write> Write for Output<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(instead) } else { Err(error) })
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(Output(io::stdout().lock()));
    let done = commands::run(Command::parse(), &mut out).and_then(|exit| Ok(out.flush().map(|()| exit)?));
    let exit = done.unwrap_or_else(|error| {
        // With standard error closed too, the exit code is all that is left.
        _ = writeln!(io::stderr(), "error: {}", Printable(&format!("{error:#}")));
        Exit::Failed
    });
    ExitCode::from(exit as u8)
}
