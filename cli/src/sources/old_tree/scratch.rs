//! A temporary folder that is removed even when the run is interrupted.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::common::paths::canonical;

pub(super) struct Scratch {
    path: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        let folder = TempDir::with_prefix("tidegate-")?;
        let path = canonical(folder.path());
        #[cfg(unix)]
        remove_on_signal(path.clone())?;
        Ok(Self { path, _folder: folder })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}

#[cfg(unix)]
fn remove_on_signal(folder: PathBuf) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    const ATTEMPTS: usize = 20;
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // Git may still be writing files, which makes an attempt fail.
            _ = (0..ATTEMPTS).any(|_| std::fs::remove_dir_all(&folder).is_ok());
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}
