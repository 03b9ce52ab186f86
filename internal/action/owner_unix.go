//go:build unix

package action

import (
	"os"
	"syscall"
)

// giveToOwner gives a file to whoever owns the folder, if we are root.
func giveToOwner(folder *os.Root, name string) error {
	info, err := folder.Stat(".")
	if err != nil || os.Geteuid() != 0 {
		return err
	}
	owner := info.Sys().(*syscall.Stat_t)
	return folder.Lchown(name, int(owner.Uid), int(owner.Gid))
}
