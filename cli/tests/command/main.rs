//! The `tidegate` command, run as a user runs it.

#![cfg(test)]

mod absence;
mod base;
mod changed_only;
mod config;
#[cfg(unix)]
mod doctor;
mod formats;
#[cfg(unix)]
mod git;
mod ignoring;
mod knative;
mod lookups;
mod mistyping;
#[cfg(target_os = "linux")]
mod network;
mod other_commands;
mod patches;
mod policies;
mod reading;
mod renderers;
mod repo;
mod stages;
mod standing;
mod tables;
mod unrendered;
