//! `tidegate doctor`.

use std::io::{self, Write};

use anyhow::Result;
use tidegate_rules::finding::Printable;

use crate::args::DoctorArgs;
use crate::doctor::{Examination, Status, examine};
use crate::report::Exit;

pub(super) fn run(args: &DoctorArgs, out: &mut dyn Write) -> Result<Exit> {
    let Examination { diagnosis, values } = examine(args)?;
    if args.values {
        writeln!(io::stderr(), "{diagnosis}{}", diagnosis.summary())?;
        out.write_all(values.unwrap_or_default().as_bytes())?;
    } else {
        write!(out, "{diagnosis}")?;
        if let Some(values) = values {
            writeln!(out, "Values that fit this cluster")?;
            values.lines().try_for_each(|line| writeln!(out, "  {}", Printable(line)))?;
            writeln!(out)?;
        }
        writeln!(out, "{}", diagnosis.summary())?;
    }
    Ok(if diagnosis.count(Status::Fault) > 0 {
        Exit::Rejected
    } else if args.strict && diagnosis.count(Status::NotChecked) > 0 {
        Exit::Failed
    } else {
        Exit::Accepted
    })
}
