//! What the controller asks of a Rollout or an Experiment itself, of its Services and of its workload.

mod blue_green;
mod canary;
mod counts;
mod env_names;
mod experiment;
mod experiment_service;
mod experiment_step;
mod manifest;
mod pod_metadata;
mod pods;
pub(super) mod policy;
mod selector;
mod services;
mod steps;
mod strategy;
mod workload;
