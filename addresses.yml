# Where this pack is published. After a change, run `make generate`.
# The project has no public address, so the registry is a reserved example name. Set your own.
registry: registry.example.com/tidegate
# The URL of the source repository. It goes into each module's metadata and its catalogue entry.
source:
