//go:build !unix

package action

import "os"

// giveToOwner has nothing to do where the action never runs as a container's root.
func giveToOwner(*os.Root, string) error {
	return nil
}
