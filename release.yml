# Where and when this pack is published. After a change, run `make generate`.

# The project has no public address, so this is a reserved example name. Set your own.
registry: registry.example.com/tidegate
# The URL of the source repository, for each module's metadata and catalogue entry.
source:
# The id that Artifact Hub gives the repository, which earns the verified-publisher mark.
artifactHubId:
# The day of the version in Cargo.toml. It stands in for the clock, so that builds repeat exactly.
date: 2026-12-25
