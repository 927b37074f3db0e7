//! Timing for the benchmarks.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// The median time of `runs` runs, after one that is not timed.
pub fn median<T>(runs: usize, mut run: impl FnMut() -> Result<T>) -> Result<Duration> {
    run()?;
    let measure = |_| {
        let start = Instant::now();
        run().map(|_| start.elapsed())
    };
    let mut times = (0..runs).map(measure).collect::<Result<Vec<_>>>()?;
    times.sort_unstable();
    times.get(runs / 2).copied().context("nothing was run")
}
