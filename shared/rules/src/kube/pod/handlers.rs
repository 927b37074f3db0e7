//! The action of a probe or of a lifecycle hook.

use k8s_openapi::api::core::v1::{
    ExecAction, GRPCAction, HTTPGetAction, LifecycleHandler, Probe, TCPSocketAction,
};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use super::fields::{check_choice, check_one_of};
use crate::rule::rules;
use crate::{Findings, Path};

rules! {
    /// A probe or hook has exactly one action, and that action is complete.
    ///
    /// A probe has one of `exec`, `httpGet`, `tcpSocket` and `grpc`. Two often come from an overlay that adds
    /// an action without removing the base's. An `exec` has a command, and an `httpGet` has well-formed header
    /// names and the scheme `HTTP` or `HTTPS`.
    ///
    /// ```diff
    ///  kind: Rollout
    ///  spec:
    ///    template:
    ///      spec:
    ///        containers:
    ///          - name: web
    ///            image: web:1.4
    ///            livenessProbe:
    ///              httpGet: {path: /healthz, port: 8080}
    /// -            tcpSocket: {port: 8080}
    /// ```
    HANDLER = "pod/handler";
}

/// What probes and hooks have in common.
pub(crate) struct Handler<'p> {
    exec: Option<&'p ExecAction>,
    http_get: Option<&'p HTTPGetAction>,
    tcp_socket: Option<&'p TCPSocketAction>,
    pub(crate) grpc: Option<&'p GRPCAction>,
    /// The action that only a probe or only a hook has, and whether it is set.
    own_action: (&'static str, bool),
}

impl<'p> Handler<'p> {
    pub(crate) fn of_probe(probe: &'p Probe) -> Self {
        Self {
            exec: probe.exec.as_ref(),
            http_get: probe.http_get.as_ref(),
            tcp_socket: probe.tcp_socket.as_ref(),
            grpc: probe.grpc.as_ref(),
            own_action: ("grpc", probe.grpc.is_some()),
        }
    }

    pub(super) fn of_hook(hook: &'p LifecycleHandler) -> Self {
        Self {
            exec: hook.exec.as_ref(),
            http_get: hook.http_get.as_ref(),
            tcp_socket: hook.tcp_socket.as_ref(),
            grpc: None,
            own_action: ("sleep", hook.sleep.is_some()),
        }
    }

    /// Each action that it may have, and whether it does.
    pub(crate) fn actions(&self) -> [(&'static str, bool); 4] {
        [
            ("exec", self.exec.is_some()),
            ("httpGet", self.http_get.is_some()),
            ("tcpSocket", self.tcp_socket.is_some()),
            self.own_action,
        ]
    }

    /// The ports that may be names, each with its field.
    pub(crate) fn ports(&self) -> impl Iterator<Item = (&'static str, &'p IntOrString)> + use<'p> {
        let http = self.http_get.map(|action| ("httpGet.port", &action.port));
        http.into_iter().chain(self.tcp_socket.map(|action| ("tcpSocket.port", &action.port)))
    }

    /// Checks everything but the ports.
    pub(crate) fn check(&self, at: &Path, findings: &mut Findings) {
        self.check_action(at, findings);
        if let Some(request) = self.http_get {
            check_request(request, &at.field("httpGet"), findings);
        }
    }

    /// As [`Self::check`], for an add-on that sends the HTTP request itself.
    pub(crate) fn check_action(&self, at: &Path, findings: &mut Findings) {
        check_one_of(&HANDLER, &self.actions(), at, findings);
        if self.exec.is_some_and(|exec| exec.command.as_ref().is_none_or(Vec::is_empty)) {
            findings
                .required(&HANDLER, &at.field("exec.command"), "there is nothing to run")
                .help("set `command`");
        }
    }
}

fn check_request(request: &HTTPGetAction, at: &Path, findings: &mut Findings) {
    check_choice(&HANDLER, request.scheme.as_deref(), &["HTTP", "HTTPS"], &at.field("scheme"), findings);
    let at = at.field("httpHeaders");
    for (index, header) in request.http_headers.iter().flatten().enumerate() {
        // The name is not quoted: the usual slip is to put the value, which may be a token, into it.
        if header.name.is_empty()
            || !header.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        {
            findings
                .invalid(&HANDLER, &at.index(index).field("name"), "it is not a header name")
                .help("use only letters, digits and `-`");
        }
    }
}
