//go:build !linux && !darwin

package stamp

import "io/fs"

func identity(fs.FileInfo) (changed int64, inode uint64) { return 0, 0 }
