//! The ConfigMaps with a few keys each: `config-certmanager`, `config-leader-election` and `config-logging`.

use super::data::{CONFIG_VALUE, DURATION, Data, Key, Keys, is_one_of};
use super::yaml::MAPPING;
use crate::knative::form::Form;

pub(super) const CERT_MANAGER_KEYS: &Keys = &[
    Key::new("issuerRef", ISSUER),
    Key::new("clusterLocalIssuerRef", ISSUER),
    Key::new("systemInternalIssuerRef", ISSUER),
];

pub(super) const ELECTION_KEYS: &Keys = &[
    Key::new("lease-duration", DURATION).formerly("leaseDuration", DURATION),
    Key::new("renew-deadline", DURATION).formerly("renewDeadline", DURATION),
    Key::new("retry-period", DURATION).formerly("retryPeriod", DURATION),
    Key::new("buckets", BUCKETS),
];

const ISSUER: Form = Form { example: "{kind: ClusterIssuer, name: letsencrypt}", ..MAPPING };

const BUCKETS: Form = Form {
    wanted: "a whole number from 1 to 10",
    example: "1",
    accepts: |text| !text.starts_with('+') && matches!(text.parse::<u32>(), Ok(1..=10)),
};

const LOG_LEVEL: Form = Form {
    wanted: "a log level",
    example: "debug`, `info` or `error",
    accepts: |text| {
        is_one_of(&["", "debug", "info", "warn", "warning", "error", "dpanic", "panic", "fatal"], text)
    },
};

pub(super) fn check_log_levels(data: &mut Data) {
    for (key, level) in &data.entries {
        if let (Some(component), Some(level)) = (key.strip_prefix("loglevel."), level)
            && !component.is_empty()
        {
            LOG_LEVEL.check(level, &CONFIG_VALUE, &data.at.key(key), data.findings);
        }
    }
}
