//! The `tidegate` command, run as a user runs it.

#![cfg(test)]

mod base;
mod formats;
mod lookups;
mod other_commands;
mod patches;
mod policies;
mod reading;
mod renderers;
mod repo;
mod stages;
mod tables;
