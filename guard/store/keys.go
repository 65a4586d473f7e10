package store

import (
	"crypto/hmac"
	"crypto/sha256"
)

// AuditKey returns the key for the log's hashes and chain. It cannot be turned back
// into the store key, so an auditor who holds it cannot read the database.
func AuditKey(storeKey []byte) []byte {
	mac := hmac.New(sha256.New, storeKey)
	mac.Write([]byte("disclosure audit key"))
	return mac.Sum(nil)
}

// AuditKey returns the [AuditKey] of the key that the store was opened with.
func (db *DB) AuditKey() []byte { return db.auditKey }
