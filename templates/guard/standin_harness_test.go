package guard

// The harness is compiled and linted here, and runs only in generated packages,
// whose policy_gen_test.go declares one of these.
var _ harnessSpec
