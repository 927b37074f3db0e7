//! How long certificates last, against their CA and against the rollout that renews them.

use crate::Findings;
use crate::cluster_api::model::ControlPlane;
use crate::cluster_api::rules::CERTIFICATE_VALIDITY;

const DEFAULT_CA_DAYS: i64 = 3650;

pub(super) fn check_validity(control_plane: &ControlPlane, findings: &mut Findings) {
    let validity = control_plane.cluster.at("certificateValidityPeriodDays");
    let Some(days) = validity.json().int().filter(|_| validity.is_set()) else { return };

    if let Some(ca_days) = control_plane.cluster.at("caCertificateValidityPeriodDays").int_or(DEFAULT_CA_DAYS)
        && days > ca_days
    {
        findings
            .invalid(
                &CERTIFICATE_VALIDITY,
                &validity.path,
                format_args!("certificates of {days} days would outlive their CA"),
            )
            .help(format_args!("use at most {ca_days}"));
    }

    let expiry = control_plane.certificates_expiry_days();
    if expiry.is_set() && expiry.json().int() >= Some(days) {
        findings
            .invalid(
                &CERTIFICATE_VALIDITY,
                &expiry.path,
                format_args!("certificates last {days} days, so each new machine would be replaced at once"),
            )
            .help(format_args!("use less than {days}"));
    }
}
