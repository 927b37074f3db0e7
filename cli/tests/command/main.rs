//! The `tidegate` command, run as a user runs it.

#![cfg(test)]

mod absence;
mod base;
#[cfg(unix)]
mod doctor;
mod formats;
mod knative;
mod lookups;
mod other_commands;
mod patches;
mod policies;
mod reading;
mod renderers;
mod repo;
mod stages;
mod tables;
