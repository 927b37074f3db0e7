addOn: cluster-api
