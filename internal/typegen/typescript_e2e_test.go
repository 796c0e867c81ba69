//go:build e2e

package typegen

import (
	"path/filepath"
	"testing"
)

func TestTypeScriptCompiles(t *testing.T) {
	dir := t.TempDir()
	for name, text := range samples(TypeScript) {
		write(t, filepath.Join(dir, name+".ts"), text)
	}
	write(t, filepath.Join(dir, "use.ts"), `import type { Pet } from "./zoo";
		export const describe = (pet: Pet) => (pet.kind === "cat" ? pet.lives : pet.owner.dog.size);
		// @ts-expect-error: a dog needs an owner
		export const stray: Pet = { kind: "Dog" };`)
	write(t, filepath.Join(dir, "tsconfig.json"), `{}`)
	run(t, dir, "npx", "--yes", "--package", "typescript@5", "tsc", "--strict", "--noEmit")
}
