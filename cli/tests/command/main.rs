//! The `tidegate` command, run as a user runs it.

#![cfg(test)]

mod absence;
mod base;
mod counting;
#[cfg(unix)]
mod doctor;
mod formats;
mod knative;
mod lookups;
mod manifests_of_policies;
mod other_commands;
mod patches;
mod policies;
mod reading;
mod renderers;
mod repo;
mod stages;
mod tables;
mod unresolved;
mod unresolved_tables;
