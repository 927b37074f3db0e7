//! Repositories in which every application looks up one object, which grows with their number.

/// `NAME` in each text stands for an application's name.
pub(crate) struct Shape {
    pub(crate) title: &'static str,
    /// One application. `ROUTER` in it is replaced by `router`.
    application: &'static str,
    router: &'static str,
    /// The shared object, up to its list.
    head: &'static str,
    /// One application's entry in that list.
    entry: &'static str,
}

impl Shape {
    pub(crate) fn manifests(&self, applications: usize) -> String {
        let each = |text: &str| -> String {
            (0..applications).map(|n| text.replace("NAME", &format!("app{n}"))).collect()
        };
        [self.head, &each(self.entry), &each(&self.application.replace("ROUTER", self.router))].concat()
    }
}

const ROLLOUT: &str = "---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: NAME}
spec:
  selector: {matchLabels: {app: NAME}}
  template: {metadata: {labels: {app: NAME}}, spec: {containers: [{name: web, image: 'example.com/web:1'}]}}
  strategy:
    canary: {stableService: NAME, canaryService: NAME-canary, steps: [{setWeight: 20}], trafficRouting: ROUTER}
";

const INGRESS: &str =
    "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: shared}\nspec:\n  rules:\n";

pub(crate) const SHAPES: [Shape; 5] = [
    Shape {
        title: "Rollouts on one ALB Ingress",
        application: ROLLOUT,
        router: "{alb: {ingress: shared, servicePort: 80}}",
        head: INGRESS,
        entry: "  - http: {paths: [{path: /NAME, backend: {service: {name: NAME, port: {name: use-annotation}}}}]}\n",
    },
    Shape {
        title: "Rollouts on one nginx Ingress with a variable",
        application: ROLLOUT,
        router: "{nginx: {stableIngress: shared}}",
        head: INGRESS,
        entry: "  - {host: 'NAME.${DOMAIN}', http: {paths: [{backend: {service: {name: NAME, port: {number: 80}}}}]}}\n",
    },
    Shape {
        title: "Rollouts on one VirtualService",
        application: ROLLOUT,
        router: "{istio: {virtualService: {name: shared, routes: [NAME]}}}",
        head: "apiVersion: networking.istio.io/v1\nkind: VirtualService\nmetadata: {name: shared}\nspec:\n  http:\n",
        entry: "  - {name: NAME, route: [{destination: {host: NAME}, weight: 100}, {destination: {host: NAME-canary}}]}\n",
    },
    Shape {
        title: "Rollouts on one HTTPRoute",
        application: ROLLOUT,
        router: "{plugins: {argoproj-labs/gatewayAPI: {httpRoute: shared}}}",
        head: "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: shared}\nspec:\n  rules:\n",
        entry: "  - backendRefs: [{name: NAME}, {name: NAME-canary}]\n",
    },
    Shape {
        title: "Knative Services on one config-domain",
        application: "---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: NAME, labels: {app: NAME}}
spec: {template: {spec: {containers: [{image: 'example.com/web:1'}]}}}
",
        router: "",
        head: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: config-domain, namespace: knative-serving}\ndata:\n",
        entry: "  NAME.example.com: 'selector: {app: NAME}'\n",
    },
];
