//! A waPC host on the wasmi interpreter, which compiles in a small part of wasmtime's time.

use std::fs;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use tidegate_catalog::Entry;
use tidegate_harness::files::in_repository;
use tidegate_harness::guest::Guest;
use tidegate_harness::session::Session;
use wasmi::{Engine, Error, Extern, Linker, Memory, Module, Store, Val};

/// WASI's code for a function that the host does not offer.
const NOT_SUPPORTED: i32 = 52;

/// A policy's module in `dist/`.
pub(super) struct Interpreted {
    policy: Entry,
    module: Module,
    linker: Linker<Call>,
}

/// What passes between the host and one instance. The guest fetches and leaves each part by an import.
struct Call {
    function: String,
    payload: Vec<u8>,
    session: Arc<Session>,
    host_reply: Vec<u8>,
    answer: Result<Vec<u8>, String>,
}

type Caller<'a> = wasmi::Caller<'a, Call>;

impl Interpreted {
    pub(super) fn built(policy: &Entry) -> Result<Self> {
        let path = in_repository(format!("dist/{}.wasm", policy.name));
        let bytes =
            fs::read(&path).with_context(|| format!("cannot read {}; run `make dist`", path.display()))?;
        let module = Module::new(&Engine::default(), bytes)?;
        let mut linker = Linker::new(module.engine());
        linker.allow_shadowing(true);
        link_wasi(&mut linker, &module)?;
        link_wapc(&mut linker)?;
        Ok(Self { policy: policy.clone(), module, linker })
    }
}

impl Guest for Interpreted {
    fn policy(&self) -> &Entry {
        &self.policy
    }

    fn call(&self, function: &str, payload: &[u8], session: &Arc<Session>) -> Result<Vec<u8>> {
        let call = Call {
            function: function.to_owned(),
            payload: payload.to_vec(),
            session: Arc::clone(session),
            host_reply: Vec::new(),
            answer: Err("the module gave no answer".to_owned()),
        };
        let mut store = Store::new(self.module.engine(), call);
        let instance = self.linker.instantiate_and_start(&mut store, &self.module)?;
        instance.get_typed_func::<(), ()>(&store, "wapc_init")?.call(&mut store, ())?;
        let lengths = (u32::try_from(function.len())?, u32::try_from(payload.len())?);
        instance.get_typed_func::<(u32, u32), u32>(&store, "__guest_call")?.call(&mut store, lengths)?;
        store.into_data().answer.map_err(|text| anyhow!(text))
    }
}

/// A policy does no I/O, but Rust's standard library imports a few functions of WASI.
fn link_wasi(linker: &mut Linker<Call>, module: &Module) -> Result<()> {
    const WASI: &str = "wasi_snapshot_preview1";
    for import in module.imports().filter(|import| import.module() == WASI) {
        let signature = import.ty().func().context("WASI has only functions")?;
        linker.func_new(WASI, import.name(), signature.clone(), |_, _, results| {
            results.fill(Val::I32(NOT_SUPPORTED));
            Ok(())
        })?;
    }
    // Both succeed and write nothing: the environment is empty, and any bytes will seed a `HashMap`.
    for name in ["environ_sizes_get", "random_get"] {
        linker.func_wrap(WASI, name, |_: u32, _: u32| 0)?;
    }
    Ok(())
}

fn link_wapc(linker: &mut Linker<Call>) -> Result<()> {
    linker.func_wrap(
        "wapc",
        "__guest_request",
        |mut caller: Caller, function_at: u32, payload_at: u32| {
            write(&mut caller, function_at, |call| call.function.as_bytes())?;
            write(&mut caller, payload_at, |call| &call.payload)
        },
    )?;
    linker.func_wrap("wapc", "__guest_response", |mut caller: Caller, at: u32, length: u32| {
        caller.data_mut().answer = Ok(read(&caller, at, length)?);
        Ok(())
    })?;
    linker.func_wrap("wapc", "__guest_error", |mut caller: Caller, at: u32, length: u32| {
        caller.data_mut().answer = Err(read_text(&caller, at, length)?);
        Ok(())
    })?;
    linker.func_wrap("wapc", "__host_call", host_call)?;
    // The result of `__host_call` tells the guest which of the two its reply is.
    for name in ["__host_response", "__host_error"] {
        linker.func_wrap("wapc", name, |mut caller: Caller, at: u32| {
            write(&mut caller, at, |call| &call.host_reply)
        })?;
        linker.func_wrap("wapc", &format!("{name}_len"), |caller: Caller| {
            u32::try_from(caller.data().host_reply.len()).map_err(|_| Error::new("the reply is too long"))
        })?;
    }
    Ok(())
}

#[expect(clippy::too_many_arguments, reason = "waPC passes four strings, each as an address and a length")]
fn host_call(
    mut caller: Caller,
    binding_at: u32,
    binding_length: u32,
    namespace_at: u32,
    namespace_length: u32,
    operation_at: u32,
    operation_length: u32,
    payload_at: u32,
    payload_length: u32,
) -> Result<u32, Error> {
    let reply = caller.data().session.host_call(
        &read_text(&caller, binding_at, binding_length)?,
        &read_text(&caller, namespace_at, namespace_length)?,
        &read_text(&caller, operation_at, operation_length)?,
        &read(&caller, payload_at, payload_length)?,
    );
    let succeeded = reply.is_ok();
    caller.data_mut().host_reply = reply.unwrap_or_else(String::into_bytes);
    Ok(succeeded.into())
}

fn memory(caller: &Caller) -> Result<Memory, Error> {
    caller
        .get_export("memory")
        .and_then(Extern::into_memory)
        .ok_or_else(|| Error::new("no memory is exported"))
}

fn read(caller: &Caller, at: u32, length: u32) -> Result<Vec<u8>, Error> {
    let mut bytes = vec![0; length as usize];
    memory(caller)?.read(caller, at as usize, &mut bytes)?;
    Ok(bytes)
}

fn read_text(caller: &Caller, at: u32, length: u32) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(&read(caller, at, length)?).into_owned())
}

fn write(caller: &mut Caller, at: u32, part: fn(&Call) -> &[u8]) -> Result<(), Error> {
    let bytes = part(caller.data()).to_vec();
    Ok(memory(caller)?.write(caller, at as usize, &bytes)?)
}
