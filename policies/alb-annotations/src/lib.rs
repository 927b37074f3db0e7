//! Rejects an Ingress whose ALB actions or conditions would stall its load balancer.

tidegate_guest::export!(tidegate_rules::argo::AlbAnnotations, "alb-annotations");
