// Package seal encrypts what is kept on disk, so that it is of no use to whoever lacks a secret.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
)

// Cipher returns AES-GCM with random nonces, keyed with the secret's digest. Stored formats depend on each of these.
func Cipher(secret string) cipher.AEAD {
	key := sha256.Sum256([]byte(secret))
	block, _ := aes.NewCipher(key[:])              // It refuses only a key of another length.
	aead, _ := cipher.NewGCMWithRandomNonce(block) // It refuses only another cipher.
	return aead
}
