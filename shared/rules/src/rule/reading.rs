//! The rules about input that cannot be read.

super::rules! {
    /// The request is JSON, and carries the objects that its operation needs.
    ///
    /// The API server always sends such a request, so this points at one that was written by hand.
    /// It is rejected with code 400, because nothing in it could be judged.
    ///
    /// ```diff
    ///  kind: Route
    ///  --- # request
    /// -operation: UPDATE
    /// +operation: CREATE
    /// ```
    pub MALFORMED_REQUEST = "common/malformed-request";

    /// Each field that a rule reads has the right JSON type.
    ///
    /// The API server or the add-on's controller cannot decode any other. The usual causes are
    /// quotes around a number, and no quotes around text that looks like a number or a boolean.
    ///
    /// ```diff
    ///  kind: Route
    ///  spec:
    ///    traffic:
    /// -    - {configurationName: web, percent: "100"}
    /// +    - {configurationName: web, percent: 100}
    /// ```
    pub WRONG_TYPE = "common/wrong-type";
}
