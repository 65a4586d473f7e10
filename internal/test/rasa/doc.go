// Package rasa plays phone calls through Rasa's own turn loop, with generated
// files, the real gate and a scripted model. It holds only tests.
package rasa
