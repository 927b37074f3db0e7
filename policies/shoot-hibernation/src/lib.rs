//! Refuses to hibernate a Shoot that could not wake.

tidegate_guest::export!(tidegate_rules::gardener::ShootHibernation, "shoot-hibernation");
