module tidegate/e2e/oracles/oracle

go 1.26.0
