//! The rules of any policy that reads the cluster.

super::rules! {
    /// The cluster answers each lookup. `onLookupError` decides if it does not.
    ///
    /// Without an answer, the rules that needed it cannot run. The finding names the grant that is
    /// missing, where that is the cause. Otherwise try again once the API server answers. In a cluster,
    /// a request that needs more than 128 lookups also ends here. That rejects only if `onMissingReference`
    /// is `deny` too.
    ///
    /// ```diff
    ///  kind: Route
    /// ---- # the cluster cannot be reached
    /// ```
    pub LOOKUP_FAILED = "common/lookup-failed";

    /// Never rejects. Names a question that files or an audit cannot answer.
    ///
    /// A rule that is skipped in silence would make an object look sounder than it is known to be.
    /// For example, an audit does not know who wrote an object, and so cannot check their rights.
    ///
    /// ```diff
    ///  kind: ResourceDistribution
    ///  --- # settings
    /// -requireAuthorPermission: true
    /// +requireAuthorPermission: false
    ///  --- # request
    ///  userInfo: {username: null}
    /// ```
    pub NOT_CHECKED = "common/not-checked";
}
