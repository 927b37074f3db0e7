//! Runs a policy the way the policy server does: a fresh instance for every call.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use tidegate_catalog::Entry;
use tidegate_harness::files::in_repository;
pub use tidegate_harness::guest::{Guest, payload};
pub use tidegate_harness::native::Native;
use tidegate_harness::session::Session;
use wapc::{WapcHost, WasiParams};
use wasmtime_provider::wasmtime::{Cache, CacheConfig, Config, Engine};
use wasmtime_provider::{WasmtimeEngineProviderBuilder, WasmtimeEngineProviderPre};

/// A policy's compiled module.
pub struct Module {
    policy: Entry,
    linked: WasmtimeEngineProviderPre,
}

impl Module {
    /// The module in `dist/`.
    pub fn built(policy: &Entry) -> Result<Self> {
        Self::load(policy, &in_repository(format!("dist/{}.wasm", policy.name)), Config::new())
    }

    /// Compiles a file as this policy's module.
    pub fn load(policy: &Entry, path: &Path, mut config: Config) -> Result<Self> {
        let bytes = std::fs::read(path)
            .with_context(|| format!("cannot read {}; run `make dist`", path.display()))?;
        let mut cache = CacheConfig::new();
        cache.with_directory(in_repository("target/modules/compiled"));
        config.cache(Some(Cache::new(cache).map_err(|error| anyhow!(error))?));
        let linked = WasmtimeEngineProviderBuilder::new()
            .engine(Engine::new(&config).map_err(|error| anyhow!(error))?)
            .module_bytes(&bytes)
            .wasi_params(WasiParams::default())
            .build_pre()?;
        Ok(Self { policy: policy.clone(), linked })
    }

    /// A new instance, whose host calls the session answers.
    pub fn instance(&self, session: &Arc<Session>) -> Result<WapcHost> {
        let session = Arc::clone(session);
        Ok(WapcHost::new(
            Box::new(self.linked.rehydrate(None)?),
            Some(Box::new(move |_, binding, namespace, operation, query| {
                Ok(session.host_call(binding, namespace, operation, query)?)
            })),
        )?)
    }
}

/// The policy's module, or its native build if `TIDEGATE_NATIVE` is set, which is quicker to rebuild.
pub fn under_test(policy: &Entry) -> Result<Box<dyn Guest + Send>> {
    Ok(match std::env::var_os("TIDEGATE_NATIVE") {
        Some(_) => Box::new(Native(policy.clone())),
        None => Box::new(Module::built(policy)?),
    })
}

impl Guest for Module {
    fn policy(&self) -> &Entry {
        &self.policy
    }

    fn call(&self, function: &str, payload: &[u8], session: &Arc<Session>) -> Result<Vec<u8>> {
        Ok(self.instance(session)?.call(function, payload)?)
    }
}
