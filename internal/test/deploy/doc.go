// Package deploy tests the gate as an operator runs it: real processes, on PostgreSQL, under load.
package deploy
