//! Why a root has no output.

/// Whose it is to repair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// A file of the repository is at fault.
    Broken,
    /// It lacks values, or a file that Git ignores. It may well be given them when it is deployed.
    LacksInput,
    /// It needs something from outside the repository: the network, a flag or a submodule.
    Elsewhere,
    /// The renderer is not installed, or does not start.
    NoRenderer,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Unrendered {
    pub(crate) cause: Cause,
    /// What went wrong, and what to try.
    pub(crate) message: String,
}

impl Cause {
    pub(in crate::sources) fn because(self, message: impl Into<String>) -> Unrendered {
        Unrendered { cause: self, message: message.into() }
    }
}

impl Unrendered {
    pub(super) fn lacks_submodule() -> Self {
        Cause::Elsewhere.because("it needs a submodule; run `git submodule update --init`")
    }
}
