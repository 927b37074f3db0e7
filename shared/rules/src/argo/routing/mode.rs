//! Which API Ingresses are read from.

use crate::cluster::Resource;
use crate::{InvalidSettings, Settings, kinds};

const API_SETTING: &str = "ingressApiVersion";
const VERSION_SETTING: &str = "kubernetesVersion";
const FIRST_WITH_V1: (u64, u64) = (1, 19);
const FIELDS: &[&str] = &["spec.rules"];

/// The API that the controller reads Ingresses from. It never tries the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IngressApi {
    /// `networking.k8s.io/v1`.
    Networking,
    /// `extensions/v1beta1`.
    Extensions,
}

impl IngressApi {
    /// Reads `ingressApiVersion` and `kubernetesVersion`.
    pub fn configure(settings: &mut Settings) -> Result<Self, InvalidSettings> {
        let api = settings.optional_text(
            API_SETTING,
            "`networking/v1` (or `networking.k8s.io/v1`) or `extensions/v1beta1`, like the controller's `--ingress-api-version`.",
        )?;
        let version = settings.optional_text(
            VERSION_SETTING,
            "The cluster's `MAJOR.MINOR`, in quotes. Without `ingressApiVersion`, one below 1.19 picks `extensions/v1beta1`.",
        )?;
        let malformed = || InvalidSettings::new(VERSION_SETTING, "expected `MAJOR.MINOR`, such as `1.33`");
        let version = version.map(|text| parse_version(text).ok_or_else(malformed)).transpose()?;
        match api {
            None if version.is_some_and(|version| version < FIRST_WITH_V1) => Ok(Self::Extensions),
            None | Some("networking/v1" | "networking.k8s.io/v1") => Ok(Self::Networking),
            Some("extensions/v1beta1") => Ok(Self::Extensions),
            Some(_) => Err(InvalidSettings::new(
                API_SETTING,
                "expected one of `networking/v1`, `networking.k8s.io/v1`, `extensions/v1beta1`",
            )),
        }
    }

    pub(super) fn resource(self) -> &'static Resource {
        match self {
            Self::Networking => &const { kinds::INGRESS.reading(FIELDS) },
            Self::Extensions => &const { kinds::LEGACY_INGRESS.reading(FIELDS) },
        }
    }
}

fn parse_version(text: &str) -> Option<(u64, u64)> {
    let number = |digits: &str| {
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| digits.parse().unwrap_or(u64::MAX))
    };
    let (major, minor) = text.strip_suffix('+').unwrap_or(text).split_once('.')?;
    number(major).zip(number(minor))
}
