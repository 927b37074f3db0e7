addOn: gardener
# A dead policy server must never stop anyone from editing policies.
failurePolicy: Ignore
