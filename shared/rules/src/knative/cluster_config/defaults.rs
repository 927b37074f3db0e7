//! The ConfigMap `config-defaults`.

use super::data::{BOOLEAN, COUNT, Data, Key, Keys, WHOLE};
use super::templates;
use crate::knative::form::{ANY_TEXT, Form, QUANTITY};

const TIMEOUT: &str = "revision-timeout-seconds";
const MAX_TIMEOUT: &str = "max-revision-timeout-seconds";
const START_TIMEOUT: &str = "revision-response-start-timeout-seconds";
const IDLE_TIMEOUT: &str = "revision-idle-timeout-seconds";
const CONCURRENCY: &str = "container-concurrency";
const MAX_CONCURRENCY: &str = "container-concurrency-max-limit";
const CONTAINER_NAME: &str = "container-name-template";
const INIT_CONTAINER_NAME: &str = "init-container-name-template";

pub(super) const KEYS: &Keys = &[
    Key::new(TIMEOUT, WHOLE),
    Key::new(MAX_TIMEOUT, WHOLE),
    Key::new(START_TIMEOUT, WHOLE),
    Key::new(IDLE_TIMEOUT, WHOLE),
    Key::new(CONCURRENCY, COUNT),
    Key::new(MAX_CONCURRENCY, LIMIT),
    Key::new("allow-container-concurrency-zero", BOOLEAN),
    Key::new("revision-cpu-request", QUANTITY),
    Key::new("revision-cpu-limit", QUANTITY),
    Key::new("revision-memory-request", QUANTITY),
    Key::new("revision-memory-limit", QUANTITY),
    Key::new("revision-ephemeral-storage-request", QUANTITY),
    Key::new("revision-ephemeral-storage-limit", QUANTITY),
    Key::new(CONTAINER_NAME, ANY_TEXT),
    Key::new(INIT_CONTAINER_NAME, ANY_TEXT),
    Key::new("enable-service-links", ANY_TEXT),
];

const LIMIT: Form = Form {
    wanted: "a whole number from 1",
    example: "1000",
    accepts: |text| matches!(text.parse::<i64>(), Ok(1..)),
};

pub(super) fn check(data: &mut Data) {
    let timeout = (TIMEOUT, data.whole(TIMEOUT, "300"));
    data.check_at_most(timeout, (MAX_TIMEOUT, data.whole(MAX_TIMEOUT, "600")));
    for key in [START_TIMEOUT, IDLE_TIMEOUT] {
        data.check_at_most((key, data.whole(key, "0").filter(|seconds| *seconds > 0)), timeout);
    }
    data.check_at_most(
        (CONCURRENCY, data.whole(CONCURRENCY, "0")),
        (MAX_CONCURRENCY, data.whole(MAX_CONCURRENCY, "1000")),
    );
    for key in [CONTAINER_NAME, INIT_CONTAINER_NAME] {
        templates::check_container_name(data, key);
    }
}
