//! A client for servers on loopback, over a connection that stays open.

use anyhow::Result;
use serde_json::Value;
use ureq::Agent;

pub(crate) struct Client {
    agent: Agent,
    port: u16,
}

impl Client {
    pub(crate) fn new(port: u16) -> Self {
        Self {
            agent: Agent::config_builder().proxy(None).max_idle_connections_per_host(8).build().into(),
            port,
        }
    }

    pub(crate) fn post(&self, path: &str, body: &str) -> Result<String> {
        let request =
            self.agent.post(format!("http://127.0.0.1:{}{path}", self.port)).content_type("application/json");
        Ok(request.send(body)?.body_mut().read_to_string()?)
    }

    pub(crate) fn ask(&self, path: &str, body: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.post(path, body)?)?)
    }
}
