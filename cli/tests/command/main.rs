//! The `tidegate` command, run as a user runs it.

#![cfg(test)]

mod absence;
#[cfg(unix)]
mod action;
mod base;
#[cfg(unix)]
mod doctor;
mod edits;
mod formats;
mod hooks;
mod knative;
mod leaks;
mod lookups;
mod other_commands;
mod patches;
mod policies;
mod pull_requests;
mod reading;
mod renderers;
mod repo;
mod stages;
mod tables;
