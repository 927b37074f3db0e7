constraintSource: cluster
